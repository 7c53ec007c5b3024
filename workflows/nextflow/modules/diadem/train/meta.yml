name: diadem_train
description: Trains a read model of seeds on genomes
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME]"}
    - table: {type: file, description: "A reference table that knows the Nth file as genomeN/NAME, as in diadem workflow plan"}
    - genomes: {type: file, description: "The genomes' files"}
    - host: {type: file, description: "A host's genome, or []"}
output:
  - model: {type: file, description: "The read model", pattern: "*.model"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
