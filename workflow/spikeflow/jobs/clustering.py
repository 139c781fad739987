"""Measure a stored graph's clustering."""

from spikeflow.basics.arrow import table_of
from spikeflow.jobs.task import Task
from spikeflow.measures.columns import clustering_columns
from spikeflow.measures.triangles import triangles
from spikeflow.storage.content import Result
from spikeflow.storage.schemas import CLUSTERING, TRIANGLES
from spikeflow.storage.stored import Stored


def compute(task: Task) -> dict[str, Result]:
    """Each neuron's triangles, and both coefficients."""
    found = triangles(Stored(task.inputs, task.threads).graph, threads=task.threads)
    each = {"degree": found.degree, "triangles": found.count}
    return {
        "triangles": Result(table_of(TRIANGLES, each)),
        "clustering": Result(table_of(CLUSTERING, [clustering_columns(found)])),
    }
