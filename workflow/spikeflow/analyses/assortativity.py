"""Whether neurons are joined to others of similar degree."""

import math

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import FLOAT, INT, columns, table_of
from spikeflow.graph.csr import Matrix, checked, matrix_of, rows_of

COLUMNS = columns(degree=INT, neurons=INT, mean_neighbour_degree=FLOAT, assortativity=FLOAT)


def assortativity(graph: Matrix) -> pa.Table:
    """Whether nodes are joined to others of similar degree.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.

    Returns:
        An Arrow table with a row for each degree. Its columns are under `assortativity` in
        docs/columns.md.
    """
    graph = matrix_of(rows_of(checked(graph, "graph")))
    degree = np.diff(graph.indptr)
    neurons = np.bincount(degree, minlength=1)
    around = np.bincount(degree, graph @ degree, minlength=1)
    k = np.flatnonzero(neurons[1:]) + 1
    ends, neighbours = k * neurons[k], around[k] / (k * neurons[k])
    coefficient = math.nan
    if len(k) > 1:
        mean = np.average(k, weights=ends)
        coefficient = math.fsum(ends * (k - mean) * (neighbours - mean)) / math.fsum(
            ends * (k - mean) ** 2
        )
    data = {"degree": k, "neurons": neurons[k], "mean_neighbour_degree": neighbours}
    return table_of(COLUMNS, data | {"assortativity": np.full(len(k), coefficient)})
