$schema: "https://json-schema.org/draft/2020-12/schema"
description: The settings of a run. A null leaves the choice to the tool.
type: object
required: [input]
additionalProperties: false
properties:
  input:
    type: string
    description: the sample sheet
  outdir:
    type: string
    default: results
    description: the folder for the results
  one_pass:
    type: boolean
    default: false
    description: classify contigs in one job for each sample, in place of the chain
  contig_model:
    type: [string, "null"]
    default: null
    description: a contig model, in place of the built-in one
  cutoff:
    type: [number, string, "null"]
    default: null
    description: "the probability that a contig call must exceed: P or P1,P2"
  prior:
    type: [string, "null"]
    default: null
    description: sample, to use the sample's mix of classes, or equal
  min_length:
    type: [integer, "null"]
    default: null
    description: shorter contigs are called short
  regions:
    type: boolean
    default: false
    description: also find the stretches of another class within contigs
  report:
    type: boolean
    default: false
    description: make a page of HTML on each assembly
  name_contigs:
    type: boolean
    default: false
    description: name prokaryotic contigs and regions by the read model
  organism:
    type: [string, "null"]
    default: null
    description: clean each assembly as one of this class, unless the sheet's organism_class names another
  clean_bins:
    type: boolean
    default: false
    description: sort the bins into folders by class, and clean each
  clean_regions:
    type: [string, "null"]
    default: null
    description: mask or cut, to treat foreign regions too in cleaning
  clean_keep:
    type: [string, "null"]
    default: null
    description: classes not to clean away, with commas between them
  clean_remove:
    type: [string, "null"]
    default: null
    description: classes to clean away too, with commas between them
  clean_confidence:
    type: [number, "null"]
    default: null
    description: how likely a contig must be to be foreign, to be cleaned away
  model:
    type: [string, "null"]
    default: null
    description: "a read model: seeds or a network"
  reference:
    type: [string, "null"]
    default: null
    description: or a table, folder or download of genomes to train one on
  taxonomy:
    type: [string, array, "null"]
    items: {type: string}
    default: null
    description: "the tables of the genomes' names, or a taxdump's folder: a list, or paths with commas between them"
  read_method:
    type: [string, "null"]
    default: null
    description: "what to train on them: seeds (the default), or lstmattn for the DeepMicrobes network"
  network_preset:
    type: [string, "null"]
    default: null
    description: "that network's sizes and schedule: compact (the default) or paper"
  network_steps:
    type: [integer, "null"]
    default: null
    description: the most batches to train it on
  device:
    type: [string, "null"]
    default: null
    description: "where a network is trained and run: cpu (the default), or cuda for an NVIDIA GPU"
  host:
    type: [string, "null"]
    default: null
    description: a host's genome to train seeds with
  part_size:
    type: [integer, string, "null"]
    default: null
    description: about how many bases a part of the trained seeds holds, such as 8G
  trim:
    type: boolean
    default: false
    description: trim short reads with fastp
  threshold:
    type: [number, "null"]
    default: null
    description: the confidence that a read call must exceed
  presence_test:
    type: boolean
    default: true
    description: false gives every called species a share, as RNA and capture data need
  rank:
    type: [string, "null"]
    default: null
    description: the rank of the cohort's tables, or all
  class_column:
    type: [string, "null"]
    default: null
    description: the sheet's column of the groups that LEfSe compares
  subclass_column:
    type: [string, "null"]
    default: null
    description: its column of the groups within those
  chunk_size:
    type: [integer, string, "null"]
    default: null
    description: a chunk for each so many bytes of a sample's files, such as 2G
  skip_multiqc:
    type: boolean
    default: false
    description: make no MultiQC page
  skip_program_check:
    type: boolean
    default: false
    description: do not look for the other programs on PATH, as when only the jobs have them
