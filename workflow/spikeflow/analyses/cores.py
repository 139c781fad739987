"""The k-core decomposition (Batagelj and Zaveršnik 2003)."""

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import FLOAT, INT, columns, table_of
from spikeflow.graph.csr import Matrix, Rows, checked, entries, row_starts, rows_of
from spikeflow.kernel.jit import kernel

COLUMNS = columns(k=INT, shell_neurons=INT, core_neurons=INT, core_share=FLOAT)


def cores(graph: Matrix) -> pa.Table:
    """The size of each k-core, the largest subgraph in which all degrees are at least k.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.

    Returns:
        An Arrow table with a row for each k. Its columns are under `cores` in docs/columns.md.
    """
    shell = np.bincount(core_numbers(graph))
    core = shell[::-1].cumsum()[::-1]
    data = {"k": np.arange(len(shell)), "shell_neurons": shell, "core_neurons": core}
    return table_of(COLUMNS, data | {"core_share": core / max(int(shell.sum()), 1)})


def core_numbers(graph: Matrix) -> np.ndarray:
    """For each node, the greatest k such that a subgraph with all degrees ≥ k holds it.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
    """
    rows = rows_of(checked(graph, "graph"))
    degree = np.diff(rows.start)
    order = np.argsort(degree, kind="stable").astype(np.uint32)
    _peel(rows, degree, order, np.argsort(order).astype(np.uint32), row_starts(np.bincount(degree)))
    return degree.astype(np.int64)


@kernel
def _peel(
    rows: Rows, degree: np.ndarray, order: np.ndarray, place: np.ndarray, first: np.ndarray
) -> None:
    """Remove nodes by lowest degree. `order` stays sorted, with degree d from `first[d]` on."""
    for u in order:
        for k in entries(rows.start, u):
            v = rows.neighbour[k]
            if degree[v] > degree[u]:
                front = first[degree[v]]
                displaced = order[front]
                order[place[v]], place[displaced] = displaced, place[v]
                order[front], place[v] = v, front
                first[degree[v]] += 1
                degree[v] -= 1
