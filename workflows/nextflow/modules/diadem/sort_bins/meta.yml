name: diadem_sort_bins
description: Sorts bins into folders by class, and cleans each
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - fasta: {type: file, description: "Contigs, gzipped or not"}
    - calls: {type: file, description: "The contigs' calls"}
    - regions: {type: file, description: "Their regions, or []"}
    - bin_calls: {type: file, description: "The bins' calls"}
    - bin_table: {type: file, description: "A contig-to-bin table, or []"}
    - bin_fastas: {type: file, description: "Or a FASTA file for each bin, or []"}
  - options: {type: string, description: "Options of diadem split, with --mask or --cut if there are regions"}
output:
  - folder: {type: directory, description: "A folder for each class, and one for what is removed", pattern: "*.sorted_bins"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
