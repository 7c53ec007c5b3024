name: diadem_lstmattn_train
description: Trains the DeepMicrobes network on genomes
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME]"}
    - reference: {type: string, description: "The absolute path of a reference table or folder, which is read in place"}
    - files: {type: file, description: "The table and its genomes, so that they are mounted and their changes noticed"}
  - preset: {type: string, description: "compact or paper, or '' for the default"}
  - steps: {type: integer, description: "The most batches to train on, or '' for the preset's"}
output:
  - model: {type: file, description: "The network, as a read model", pattern: "*.model"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
