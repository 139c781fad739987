"""Threshold a stored run's flow."""

from spikeflow.graph.threshold import kept_flow
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import provenance, read_array
from spikeflow.storage.schemas import GRAPH


def run(job: Job) -> None:
    """Write graph.parquet."""
    file = job.folder.parent / "flow.parquet"
    directions = (read_array(file, name) for name in ("forward", "backward"))
    keep, flow = kept_flow(job.point["threshold"], *directions)
    kept = {"flow": flow} | {end: read_array(file, end)[keep] for end in ("source", "target")}
    job.write("graph", GRAPH, kept, neurons=provenance(file)["neurons"])
