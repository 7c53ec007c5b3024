channels:
  - conda-forge
  - bioconda
dependencies:
  - bioconda::lefse=1.1.2
