"""The leading eigenvalues of the flow matrix."""

from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse.linalg import eigsh

from spikeflow.basics.arrow import FLOAT, INT, columns, table_of
from spikeflow.basics.streams import LANCZOS_START
from spikeflow.graph.csr import checked
from spikeflow.kernel.random import generator

COLUMNS = columns(rank=INT, eigenvalue=FLOAT)
_DENSE_UP_TO = 300


def spectrum(matrix: Any, count: int = 30) -> pa.Table:
    """The largest eigenvalues of a symmetric matrix without its diagonal, by Lanczos' method."""
    if count < 1:
        raise ValueError(f"count: {count} is not allowed; use a whole number from 1")
    matrix = checked(matrix, "matrix", weighted=True)
    size = matrix.shape[0]
    if not matrix.data.any():
        values = np.zeros(min(size, count))
    elif size <= max(_DENSE_UP_TO, 2 * count):
        values = np.linalg.eigvalsh(matrix.toarray())
    else:
        start = generator(0, LANCZOS_START).standard_normal(size)
        values = eigsh(matrix, count, which="LA", v0=start, tol=1e-10, return_eigenvectors=False)
    values = np.sort(values)[::-1][:count]
    return table_of(COLUMNS, {"rank": np.arange(1, len(values) + 1), "eigenvalue": values})
