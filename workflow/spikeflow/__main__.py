"""`python -m spikeflow`."""

from spikeflow.cli import main

main()
