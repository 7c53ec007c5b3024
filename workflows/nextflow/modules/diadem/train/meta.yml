name: diadem_train
description: Trains a read model of seeds on genomes
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME]"}
    - reference: {type: string, description: "The absolute path of a reference table or folder, which is read in place"}
    - files: {type: file, description: "The table and its genomes, so that they are mounted and their changes noticed"}
    - host: {type: file, description: "A host's genome, or []"}
output:
  - model: {type: file, description: "The read model", pattern: "*.model"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
