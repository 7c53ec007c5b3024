name: diadem_seeds_build
description: Builds one part of a read model
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The model, as [id: NAME, part_bytes: THE LARGEST PART'S]"}
    - reference: {type: string, description: "The absolute path of a reference table or folder, which is read in place"}
    - files: {type: file, description: "The table and its genomes, so that they are mounted and their changes noticed"}
    - host: {type: file, description: "A host's genome, or []"}
    - part: {type: integer, description: "Its number, from 1"}
output:
  - part: {type: file, description: "The part", pattern: "*.part"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
