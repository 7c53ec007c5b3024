name: diadem_clean
description: Removes what is foreign to an organism from its assembly
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - fasta: {type: file, description: "Contigs, gzipped or not"}
    - calls: {type: file, description: "The contigs' calls"}
    - regions: {type: file, description: "Their regions, or []"}
    - organism: {type: string, description: "The organism's class"}
  - options: {type: string, description: "Options of diadem split, with --mask or --cut if there are regions"}
output:
  - clean: {type: file, description: "What stays", pattern: "*.clean.fa.gz"}
  - removed: {type: file, description: "What is removed", pattern: "*.removed.fa.gz"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
