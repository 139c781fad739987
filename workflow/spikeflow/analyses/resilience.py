"""The giant component and the path length as neurons are removed."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from spikeflow.analyses.many_graphs import affordable_paths
from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, columns, table_of
from spikeflow.basics.streams import REMOVAL_ORDER
from spikeflow.graph.csr import Matrix, checked, matrix_of, rows_of
from spikeflow.kernel.random import generator
from spikeflow.measures.columns import path_columns

COLUMNS = columns(
    removal=TEXT,
    removed_share=FLOAT,
    removed=INT,
    largest_component=INT,
    giant_share=FLOAT,
    reachable_share=FLOAT,
    average_path_length=FLOAT,
    paths_exact=BOOL,
)
_SHARES = (0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def resilience(
    graph: Matrix, shares: Sequence[float] = _SHARES, *, seed: int = 1, threads: int | None = None
) -> pa.Table:
    """Remove nodes, and measure the largest component and the paths of what is left.

    Nodes go at `random`, or `hubs` first, by their degree in the whole graph.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        shares: The shares of the nodes to remove, each from 0 to 1.

    Returns:
        An Arrow table with a row for each order of removal and share. Its columns are under
        `resilience` in docs/columns.md.
    """
    if not all(0 <= share <= 1 for share in shares):
        raise ValueError(f"shares must lie between 0 and 1, but are {list(shares)}")
    graph = matrix_of(rows_of(checked(graph, "graph", threads=threads)))
    nodes = graph.shape[0]
    shuffled = generator(seed, REMOVAL_ORDER).permutation(nodes)
    by_degree = shuffled[np.argsort(-np.diff(graph.indptr)[shuffled], kind="stable")]
    rows = []
    for removal, order in (("random", shuffled), ("hubs", by_degree)):
        for share in shares:
            left = np.sort(order[round(share * nodes) :])
            paths = affordable_paths(graph[left][:, left], seed, threads)
            row = {"removal": removal, "removed_share": share, "removed": nodes - len(left)}
            rows.append(
                row
                | path_columns(paths)
                | {"giant_share": paths.largest_component / (nodes or np.nan)}
            )
    return table_of(COLUMNS, rows)
