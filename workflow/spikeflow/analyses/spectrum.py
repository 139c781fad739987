"""The leading eigenvalues of the flow matrix."""

from typing import Any

import numpy as np
import pyarrow as pa
from scipy.sparse.linalg import eigsh

from spikeflow.graph.csr import checked
from spikeflow.graph.flow import flow_graph
from spikeflow.kernel.random import generator
from spikeflow.storage.parquet import table_of
from spikeflow.storage.schemas import FLOAT, INT, columns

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
        start = generator(0, 8).standard_normal(size)
        values = eigsh(matrix, count, which="LA", v0=start, tol=1e-10, return_eigenvectors=False)
    values = np.sort(values)[::-1][:count]
    return table_of(COLUMNS, {"rank": np.arange(1, len(values) + 1), "eigenvalue": values})


def of_stored(stored: Any, job: Any) -> pa.Table:
    """For the workflow. A synapse with no flow adds nothing, so θ = 0 is θ = 1 here."""
    return spectrum(flow_graph(stored.run, max(job.point["threshold"], 1), threads=job.threads))


def figure(table: Any) -> Any:
    """Eigenvalues by rank."""
    from spikeflow.figures.panels import Panel, plot

    return plot(
        table,
        [Panel("rank", "eigenvalue", "rank", "eigenvalue of the flow matrix", "xy")],
        colour=["threshold"],
    )
