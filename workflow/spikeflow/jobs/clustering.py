"""Measure a stored graph's clustering."""

from spikeflow.jobs.job import Job
from spikeflow.measures.columns import clustering_columns
from spikeflow.measures.triangles import triangles
from spikeflow.storage.schemas import CLUSTERING, TRIANGLES
from spikeflow.storage.stored import Stored


def run(job: Job) -> None:
    """Write triangles.parquet and clustering.parquet."""
    found = triangles(Stored(job.folder, job.threads).graph, threads=job.threads)
    job.write("triangles", TRIANGLES, {"degree": found.degree, "triangles": found.count})
    job.write("clustering", CLUSTERING, [clustering_columns(found)])
