"""Turn a user's file into a graph to measure."""

import pyarrow as pa

from spikeflow.basics.arrow import INT
from spikeflow.jobs.network_files import neurons_file, pairs_file
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.schemas import EDGES
from spikeflow.user_files.read import read_network


def compute(task: Task) -> dict[str, Result]:
    """The nodes and their edges."""
    network = read_network(**task.source, threads=task.threads)
    edges = pairs_file(EDGES, network.upper, flow=pa.nulls(len(network.upper_weights), INT))
    return {"neurons": neurons_file(network), "graph": edges}
