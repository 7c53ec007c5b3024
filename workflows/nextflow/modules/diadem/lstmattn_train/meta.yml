name: diadem_lstmattn_train
description: Trains the DeepMicrobes network on genomes
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME]"}
    - table: {type: file, description: "A reference table that knows the Nth file as genomeN/NAME, as in diadem workflow plan"}
    - genomes: {type: file, description: "The genomes' files"}
  - preset: {type: string, description: "compact or paper, or '' for the default"}
  - steps: {type: integer, description: "The most batches to train on, or '' for the preset's"}
output:
  - model: {type: file, description: "The network, as a read model", pattern: "*.model"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
