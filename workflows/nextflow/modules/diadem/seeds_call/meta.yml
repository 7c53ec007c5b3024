name: diadem_seeds_call
description: Calls reads from the evidence of all a model's parts
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - evidence: {type: file, description: "A stream for each part"}
  - model: {type: file, description: "The model that the reads were matched to"}
output:
  - calls: {type: file, description: "A row for each read or pair", pattern: "*.calls.tsv.gz"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
