usage:
  mandatory-flags:
    desc: The rules import the spikeflow package. Unless you run a clone, install it first with pip, from this repository.
  software-stack-deployment:
    conda: true
    apptainer: false
    apptainer+conda: false
  report: true
