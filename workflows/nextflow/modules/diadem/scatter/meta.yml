name: diadem_scatter
description: Deals contigs or reads into chunks
tools:
  - diadem: {}
input:
  - - meta: {type: map, description: "The sample, as [id: NAME]"}
    - sequences: {type: file, description: "Contigs, reads, two files of mates or, with meta.in_pieces, any number of files of reads"}
    - count: {type: integer, description: "How many chunks to make"}
  - are_reads: {type: boolean, description: "Whether mates must stay together"}
output:
  - chunks: {type: file, description: "CHUNK_MATE.gz, such as 001_1.gz", pattern: "chunks/*.gz"}
  - versions: {type: file, description: "The program's version", pattern: "versions.yml"}
