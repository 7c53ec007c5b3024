channels:
  - conda-forge
  - bioconda
dependencies:
  - bioconda::krona=2.8.1
