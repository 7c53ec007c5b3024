name: diadem_seeds_join
description: Joins the parts of a read model
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME, part_bytes: THE LARGEST PART'S]"}
    - parts: {type: file, description: "All of them"}
output:
  - model: {type: file, description: "The read model", pattern: "*.model"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
