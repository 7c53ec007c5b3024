name: diadem_merge
description: Applies the cutoffs and the sample's mix to both stages' probabilities
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - stage1: {type: file, description: "Stage 1's probabilities"}
    - stage2: {type: file, description: "Stage 2's probabilities"}
    - bin_table: {type: file, description: "A contig-to-bin table, or []"}
    - bin_fastas: {type: file, description: "Or a FASTA file for each bin, or []"}
    - graph: {type: file, description: "The GFA file whose segments were classified, or []"}
output:
  - calls: {type: file, description: "A row for each contig", pattern: "*.calls.tsv"}
  - bins: {type: file, description: "A row for each bin", pattern: "*.bins.tsv"}
  - bandage: {type: file, description: "The colours of a graph's segments", pattern: "*.bandage.csv"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
