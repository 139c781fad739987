"""Measure a stored graph's path lengths."""

import numpy as np

from spikeflow.basics.arrow import table_of
from spikeflow.jobs.task import Task
from spikeflow.measures.columns import path_columns
from spikeflow.measures.paths import path_lengths
from spikeflow.storage.content import Result
from spikeflow.storage.schemas import ECCENTRICITY, LENGTHS, PATHS
from spikeflow.storage.stored import Stored


def compute(task: Task) -> dict[str, Result]:
    """The distribution, each neuron's eccentricity, and the totals."""
    graph = Stored(task.inputs, task.threads).graph
    paths = path_lengths(
        graph, precision=task.precision, seed=task.seed, threads=task.threads, progress=True
    )
    lengths = {"length": np.arange(len(paths.counts)), "pairs": paths.counts}
    known = np.where(paths.eccentricity < 0, np.nan, paths.eccentricity)
    return {
        "lengths": Result(table_of(LENGTHS, lengths)),
        "eccentricity": Result(table_of(ECCENTRICITY, {"eccentricity": known})),
        "paths": Result(table_of(PATHS, [path_columns(paths)])),
    }
