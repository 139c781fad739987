"""The directed flow graph: an edge from u to v if u sent v at least θ units."""

from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse.csgraph import connected_components

from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, columns, table_of
from spikeflow.graph.csr import Matrix, checked, matrix_of, rows_of
from spikeflow.measures.columns import path_columns
from spikeflow.measures.paths import path_lengths

COLUMNS = columns(
    quantity=TEXT,
    value=INT,
    count=INT,
    share=FLOAT,
    edges=INT,
    reciprocity=FLOAT,
    strong_components=INT,
    largest_strong_component=INT,
    reachable_share=FLOAT,
    average_path_length=FLOAT,
    diameter=INT,
    diameter_lower=INT,
    paths_exact=BOOL,
)


def measure(directed_graph: Any, precision: float | None, seed: int, threads: int) -> pa.Table:
    """For the workflow."""
    return directed(directed_graph, precision=precision, seed=seed, threads=threads)


def directed(
    graph: Matrix, *, precision: float | None = None, seed: int = 1, threads: int | None = None
) -> pa.Table:
    """The path lengths, degrees, reciprocity and strong components of a directed graph.

    Args:
        graph: A matrix with edges from row to column, as `flow_graph(run, directed=True)` gives.
        precision: If given, paths are sampled as in `path_lengths`.

    Returns:
        An Arrow table with a row for each path length, in-degree and out-degree that occurs. Its
        columns are under `directed` in docs/columns.md.
    """
    graph = matrix_of(rows_of(checked(graph, "graph", symmetric=False, threads=threads)))
    paths = path_lengths(graph, directed=True, precision=precision, seed=seed, threads=threads)
    strong, label = connected_components(graph, connection="strong")
    totals = path_columns(paths) | {
        "edges": graph.nnz,
        "reciprocity": graph.multiply(graph.T).nnz / graph.nnz if graph.nnz else None,
        "strong_components": strong,
        "largest_strong_component": np.bincount(label).max(initial=0),
    }
    nodes = max(graph.shape[0], 1)
    distributions = {
        "path_length": (paths.counts, nodes**2),
        "in_degree": (np.bincount(np.bincount(graph.indices, minlength=graph.shape[0])), nodes),
        "out_degree": (np.bincount(np.diff(graph.indptr)), nodes),
    }
    rows = [
        totals
        | {
            "quantity": quantity,
            "value": value,
            "count": counts[value],
            "share": counts[value] / total,
        }
        for quantity, (counts, total) in distributions.items()
        for value in np.flatnonzero(counts)
    ]
    return table_of(COLUMNS, rows)
