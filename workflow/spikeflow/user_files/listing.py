"""What a file lists, in one form for every format, before any rule is applied."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
import scipy.sparse as sp

from spikeflow.basics.errors import InputError
from spikeflow.user_files.opening import check_nodes


class Entries(NamedTuple):
    """Entry k goes from node u[k] to node v[k]."""

    u: np.ndarray
    v: np.ndarray
    weight: np.ndarray | None
    place: Callable[[int], str]


@dataclass
class Listing:
    """Nodes, and their connections as entries or as a dense matrix."""

    kind: Literal["matrix", "edge list", "graph"]
    labels: list[str]
    entries: Entries | np.ndarray
    named: bool = True  # False if the labels only count the rows
    directed: bool | None = None  # if the format or the header says
    rows_add: bool = False  # even equal rows are different synapses
    positions: np.ndarray | None = None
    possible_weights: Sequence[str] = ()  # numeric columns, of which none is clearly the weight


def matrix_listing(matrix: np.ndarray | sp.sparray, labels: list[str] | None = None) -> Listing:
    """A square matrix. Without labels, nodes are numbered from 0."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"an array of {matrix.dtype} with shape {matrix.shape} "
            "is not a square matrix of real numbers"
        )
    nodes = matrix.shape[0]
    check_nodes(nodes, matrix.size)
    entries = matrix if isinstance(matrix, np.ndarray) else _stored_entries(matrix)
    return Listing("matrix", labels or list(map(str, range(nodes))), entries, named=bool(labels))


def matrix_place(row: int, column: int) -> str:
    """Where an entry is, for a message."""
    return f"row {row + 1}, column {column + 1}"


def _stored_entries(matrix: sp.sparray) -> Entries:
    if hasattr(matrix, "check_format"):
        matrix.check_format()  # SciPy would follow a damaged index out of the array
    stored = matrix.tocoo()  # the matrix's own `astype` would add up repeated entries
    weight = stored.data.astype(float)
    present = (weight != 0) & ~np.isnan(weight)
    u, v = stored.row[present], stored.col[present]
    return Entries(u, v, weight[present], lambda k: matrix_place(u[k], v[k]))
