"""Measure a stored graph's path lengths."""

import numpy as np

from spikeflow.jobs.job import Job
from spikeflow.measures.columns import path_columns
from spikeflow.measures.paths import path_lengths, precision_for
from spikeflow.storage.schemas import ECCENTRICITY, LENGTHS, PATHS
from spikeflow.storage.stored import Stored


def run(job: Job) -> None:
    """Write lengths.parquet, eccentricity.parquet and paths.parquet."""
    graph = Stored(job.folder, job.threads).graph
    precision = precision_for(graph.shape[0], job.settings)
    paths = path_lengths(
        graph, precision=precision, seed=job.seed, threads=job.threads, progress=True
    )
    job.write("lengths", LENGTHS, {"length": np.arange(len(paths.counts)), "pairs": paths.counts})
    known = np.where(paths.eccentricity < 0, np.nan, paths.eccentricity)
    job.write("eccentricity", ECCENTRICITY, {"eccentricity": known})
    job.write("paths", PATHS, [path_columns(paths)])
