name: diadem_contigs
description: Classifies and splits contigs in one pass
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]; with graph: true if the contigs are GFA, and regions: true to find those"}
    - fasta: {type: file, description: "Contigs, gzipped or not"}
    - bin_table: {type: file, description: "A contig-to-bin table, or []"}
    - bin_fastas: {type: file, description: "Or a FASTA file for each bin, or []"}
    - read_model: {type: file, description: "A read model to name contigs by, or []"}
  - model: {type: file, description: "A contig model's files, or [] for the built-in one"}
output:
  - calls: {type: file, description: "A row for each contig", pattern: "*.calls.tsv"}
  - bins: {type: file, description: "A row for each bin", pattern: "*.bins.tsv"}
  - regions: {type: file, description: "The stretches of another class", pattern: "*.regions.bed"}
  - bandage: {type: file, description: "The colours of a graph's segments", pattern: "*.bandage.csv"}
  - classes: {type: directory, description: "A gzipped FASTA file for each class", pattern: "*.classes"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
