name: diadem_seeds_match
description: Matches reads to one part of a model
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME, part_bytes: THE LARGEST PART'S]"}
    - reads: {type: file, description: "One file of reads, or two of mates"}
    - part: {type: integer, description: "The part's number, from 1"}
  - model: {type: file, description: "A read model of seeds"}
output:
  - evidence: {type: file, description: "The evidence stream", pattern: "*.evidence"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
