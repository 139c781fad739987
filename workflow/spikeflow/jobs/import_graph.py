"""Turn a user's file into a graph to measure."""

import pyarrow as pa
import scipy.sparse as sp

from spikeflow.basics.arrow import INT
from spikeflow.graph.csr import rows_of
from spikeflow.jobs.network_files import neurons_file, pairs_file
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.schemas import DIRECTIONS, EDGES
from spikeflow.user_files.read import read_network


def compute(task: Task) -> dict[str, Result]:
    """The nodes, their edges, and the directions of those."""
    # With the default seed, ties in `keep` are broken as `spikeflow measure` breaks them.
    network = read_network(**task.source, threads=task.threads, measure_only=True)
    task.say(str(network.reading))
    nodes, directed = len(network.upper.start) - 1, network.directed
    arrows = sp.csr_array((nodes, nodes)) if directed is None else directed.sorted_indices()
    return {
        "neurons": neurons_file(network),
        "graph": pairs_file(EDGES, network.upper, flow=pa.nulls(len(network.upper_weights), INT)),
        "directions": pairs_file(DIRECTIONS, rows_of(arrows)),
    }
