$schema: "https://json-schema.org/draft/2020-12/schema"
description: >-
  A row of the sample sheet, which has one for each run of a sample. Other columns are metadata. `diadem workflow plan`
  also takes other spellings of the headings, and checks the files.
type: object
properties:
  sample:
    type: [string, number]
    pattern: "^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$"
    description: the sample's name
  run_accession:
    type: [string, number]
    description: the run's name
  instrument_platform:
    type: string
    description: OXFORD_NANOPORE and PACBIO_SMRT are never trimmed
  contigs:
    type: string
    description: an assembly, as FASTA or GFA
  bins:
    type: string
    description: its contig-to-bin table, or a folder of bins
  contig_depths:
    type: string
    description: its MetaBAT table of depths, for the report
  organism_class:
    type: string
    description: the class to clean it as
  fastq_1:
    type: string
    description: reads, first mates, or a folder of one run's files
  fastq_2:
    type: string
    description: second mates
  fasta:
    type: string
    description: reads as FASTA, in a sheet that has run_accession or instrument_platform
required: [sample]
anyOf:
  - required: [contigs]
  - required: [fastq_1]
  - required: [fasta]
dependentRequired:
  fastq_2: [fastq_1]
  bins: [contigs]
  contig_depths: [contigs]
