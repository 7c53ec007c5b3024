usage:
  mandatory-flags:
    desc: Install Diadem first; every job takes diadem from PATH.
    flags: --config input=SHEET
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: false
