"""The leading eigenvalues of the flow matrix."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.analyses.lanczos import TOLERANCE, largest_eigenvalues, vectors_needed
from spikeflow.basics.arrow import FLOAT, INT, columns, table_of
from spikeflow.graph.csr import Matrix, checked

COLUMNS = columns(rank=INT, eigenvalue=FLOAT)
_DENSE_UP_TO = 300


def measure(weighted_graph: Any) -> pa.Table:
    """For the workflow."""
    return spectrum(weighted_graph)


def spectrum(matrix: Matrix, count: int = 30) -> pa.Table:
    """The largest eigenvalues of a symmetric matrix without its diagonal, repeats included.

    They are right to 1e-10 of the largest in size, and one that is so close to 0 is given as 0.

    Args:
        matrix: A symmetric matrix, whose values count. That of `flow_graph` holds flows.
        count: How many eigenvalues to find.

    Returns:
        An Arrow table with a row for each eigenvalue. Its columns are under `spectrum` in
        docs/columns.md.
    """
    if count < 1:
        raise ValueError(f"count: {count} is not allowed; use a whole number from 1")
    matrix = checked(matrix, "matrix", weighted=True)
    size = matrix.shape[0]
    if not matrix.data.any():
        values, norm = np.zeros(min(size, count)), 0.0
    elif size <= max(_DENSE_UP_TO, vectors_needed(count)):
        every = np.linalg.eigvalsh(matrix.toarray())
        values, norm = every[::-1][:count], np.abs(every).max()
    else:
        values, norm = largest_eigenvalues(matrix, count)
    values = np.where(np.abs(values) > TOLERANCE * norm, values, 0.0)
    return table_of(COLUMNS, {"rank": np.arange(1, len(values) + 1), "eigenvalue": values})
