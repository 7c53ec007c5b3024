# Diadem is on no conda channel, so jobs take diadem from PATH. These are the shell's tools that they use beside it.
channels:
  - conda-forge
dependencies:
  - conda-forge::coreutils=9.5
