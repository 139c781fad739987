"""Threshold a stored run's flow."""

from spikeflow.graph.threshold import is_kept
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import provenance, read_array
from spikeflow.storage.schemas import GRAPH


def run(job: Job) -> None:
    """Write graph.parquet."""
    file = job.folder.parent / "flow.parquet"
    flow = read_array(file, "forward")
    flow += read_array(file, "backward")
    keep = is_kept(flow, job.point["threshold"])
    kept = {"flow": flow[keep]} | {end: read_array(file, end)[keep] for end in ("source", "target")}
    job.write("graph", GRAPH, kept, neurons=provenance(file)["neurons"])
