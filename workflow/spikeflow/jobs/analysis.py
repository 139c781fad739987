"""Run one analysis on one stored run or graph."""

from importlib import import_module

from spikeflow.jobs.job import Job
from spikeflow.storage.stored import Stored


def run(job: Job) -> None:
    """Write a file named after the analysis."""
    name = job.settings["analysis"]
    module = import_module(f"spikeflow.analyses.{name}")
    job.write(name, module.COLUMNS, module.of_stored(Stored(job.folder, job.threads), job))
