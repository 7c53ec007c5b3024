name: diadem_seeds_build
description: Builds one part of a read model
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME, part_bytes: THE LARGEST PART'S]"}
    - table: {type: file, description: "A reference table that knows the Nth file as genomeN/NAME, as in diadem workflow plan"}
    - genomes: {type: file, description: "The genomes' files"}
    - host: {type: file, description: "A host's genome, or []"}
    - part: {type: integer, description: "Its number, from 1"}
output:
  - part: {type: file, description: "The part", pattern: "*.part"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
