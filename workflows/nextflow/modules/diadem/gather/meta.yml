name: diadem_gather
description: Joins the tables of a sample's chunks
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - tables: {type: file, description: "Every chunk's table, in the chunks' order"}
  - suffix: {type: string, description: "The end of the result's name"}
  - are_runs: {type: boolean, description: "Whether the tables are those of a sample's runs, which follow each other"}
output:
  - table: {type: file, description: "The table of the whole sample", pattern: "*.tsv*"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
