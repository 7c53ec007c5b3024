name: diadem_report
description: Makes a page of HTML on an assembly's calls
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - fasta: {type: file, description: "Contigs, gzipped or not"}
    - calls: {type: file, description: "The contigs' calls"}
    - regions: {type: file, description: "Their regions, or []"}
    - bin_calls: {type: file, description: "The bins' calls, or []"}
    - depths: {type: file, description: "MetaBAT's table of depths, or []"}
output:
  - html: {type: file, description: "The page", pattern: "*.report.html"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
