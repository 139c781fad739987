"""Whether neurons are joined to others of similar degree."""

import math
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.graph.csr import checked, matrix_of, rows_of
from spikeflow.storage.parquet import table_of
from spikeflow.storage.schemas import FLOAT, INT, columns

COLUMNS = columns(degree=INT, neurons=INT, mean_neighbour_degree=FLOAT, assortativity=FLOAT)


def assortativity(graph: Any) -> pa.Table:
    """The neighbours' mean degree at each degree. Each row repeats Newman's coefficient, the
    correlation of the degrees at an edge's ends, which is missing if all degrees are equal."""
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


def of_stored(stored: Any, job: Any) -> pa.Table:
    """For the workflow."""
    return assortativity(stored.graph)


def figure(table: Any) -> Any:
    """A falling curve means that hubs are joined to small neurons."""
    from spikeflow.figures.panels import Panel, plot
    from spikeflow.storage.schemas import POINT

    curve = Panel("degree", "mean_neighbour_degree", "degree", "mean degree of neighbours", "xy")
    log = "x" if (table.threshold > 0).all() else ""
    coefficient = Panel(
        "threshold", "assortativity", "threshold θ", "assortativity", log, where="once", reference=0
    )
    return plot(
        table.assign(once=~table.duplicated(POINT.names)),
        [curve, coefficient],
        colour=["threshold"],
    )
