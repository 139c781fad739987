"""Export a stored graph."""

from spikeflow.jobs.job import Job
from spikeflow.user_files.graphml import write_graphml


def run(job: Job) -> None:
    """Write graph.graphml."""
    write_graphml(job.folder, job.folder / "graph.graphml")
