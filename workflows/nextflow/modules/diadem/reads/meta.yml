name: diadem_reads
description: Classifies reads
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - reads: {type: file, description: "One file of reads, or two of mates"}
  - model: {type: file, description: "A read model: seeds or a network"}
output:
  - calls: {type: file, description: "A row for each read or pair", pattern: "*.calls.tsv.gz"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
