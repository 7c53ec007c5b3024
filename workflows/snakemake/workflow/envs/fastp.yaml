channels:
  - conda-forge
  - bioconda
dependencies:
  - bioconda::fastp=0.23.2
