name: fastp
description: Trims adapters and drops poor reads
tools:
  - fastp: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - reads: {type: file, description: "One file of reads, two of mates or, with meta.in_pieces, any number in a row"}
output:
  - reads: {type: file, description: "The trimmed reads", pattern: "*.trimmed_?.fq.gz"}
  - json: {type: file, description: "fastp's report", pattern: "*.fastp.json"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
