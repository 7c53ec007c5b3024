name: diadem_trimmed
description: Tells MultiQC how many reads trimming kept, and which runs lost most
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The table, as [id: NAME]"}
    - reports: {type: file, description: "fastp's reports, named RUN.fastp.json"}
output:
  - multiqc: {type: file, description: "The table", pattern: "*_mqc.json"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
