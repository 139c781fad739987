"""Export a stored graph."""

from spikeflow.files.graphml import write_graphml
from spikeflow.jobs.job import Job


def run(job: Job) -> None:
    """Write graph.graphml."""
    write_graphml(job.folder, job.folder / "graph.graphml")
