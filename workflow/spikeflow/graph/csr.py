"""Check users' matrices, and view them the way kernels want them."""

from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numba import uint64
from numpy.typing import ArrayLike

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS, MAX_SYNAPSES
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.random import bits
from spikeflow.kernel.threads import map_rows, parallel_map

type Matrix = sp.sparray | sp.spmatrix | ArrayLike  # as a user may give it

_VALUES_PER_TASK = 1 << 20
# How far rounding may take a value from its mirror image, relative to its size. That is well above
# the last bit, since a function such as Fisher's z magnifies the difference.
_ROUNDING = {np.dtype(np.float32): 1e-4, np.dtype(np.float64): 1e-9}


class Rows(NamedTuple):
    """Neuron u's neighbours are `neighbour[start[u]:start[u + 1]]`, ascending, never u itself.

    Both are unsigned, which spares every array access a test for a negative index.
    """

    start: np.ndarray
    neighbour: np.ndarray


@step
def entries(start: np.ndarray, u: int) -> range:
    """The places of row u's entries."""
    return range(uint64(start[u]), uint64(start[u + 1]))


@step
def rank(start: np.ndarray, u: int) -> int:
    """A key that orders the rows by length, and then by number."""
    return uint64(start[uint64(u) + uint64(1)] - start[u]) << uint64(32) | uint64(u)


def rows_of(matrix: sp.csr_array) -> Rows:
    """View a checked matrix as `Rows`."""
    start, neighbour = (
        np.require(a, np.int32, ["C", "W"]) for a in (matrix.indptr, matrix.indices)
    )
    return Rows(start.view(np.uint32), neighbour.view(np.uint32))


def matrix_of(rows: Rows, values: np.ndarray | None = None) -> sp.csr_array:
    """The matrix with these rows, sharing their memory. Values default to True."""
    size = len(rows.start) - 1
    if values is None:
        values = np.ones(len(rows.neighbour), bool)
    arrays = (values, rows.neighbour.view(np.int32), rows.start.view(np.int32))
    return sp.csr_array(arrays, shape=(size, size))


def row_starts(lengths: np.ndarray) -> np.ndarray:
    """`Rows.start` for rows of these lengths."""
    start = np.zeros(len(lengths) + 1, np.uint32)
    np.cumsum(lengths, out=start[1:], dtype=np.uint32)
    return start


def sources_of(start: np.ndarray) -> np.ndarray:
    """The row of every entry."""
    return np.repeat(np.arange(len(start) - 1, dtype=np.int32), np.diff(start))


def checked(
    matrix: Any,
    name: str,
    *,
    symmetric: bool = True,
    weighted: bool = False,
    threads: int | None = None,
) -> sp.csr_array:
    """Return the matrix as sorted CSR with no diagonal, or raise. The argument is not changed.

    With `weighted`, values are float64 and a stored zero is a synapse of weight 0. Without, any
    value but zero is an edge, and only the pattern has to be symmetric. The diagonal may hold
    anything. Weights that differ from their mirror images only by rounding become the mean of both.
    """
    csr = _square_csr(matrix, name)
    blocks = [csr.data[k : k + _VALUES_PER_TASK] for k in range(0, csr.nnz, _VALUES_PER_TASK)]
    scans = parallel_map(
        lambda block: (np.isfinite(block).all(), weighted or block.all()), blocks, threads
    )
    is_finite = all(finite for finite, _ in scans)
    if is_finite and not all(nonzero for _, nonzero in scans):
        csr = sp.csr_array(csr != 0)
    values = np.require(csr.data, np.float64, ["C", "W"]) if weighted else np.empty(0)
    rows = rows_of(csr)
    if rows.start[-1] != len(rows.neighbour) or (rows.start[1:] < rows.start[:-1]).any():
        raise ValueError(f"{name} is not a valid sparse matrix: its row pointers are out of order")
    surveys = map_rows(_survey, *rows, values.view(np.uint64), threads=threads)
    outside, unsorted, loops, imbalance = (sum(row[i] for row in surveys) for i in range(4))
    if outside:
        raise ValueError(f"{name} is not a valid sparse matrix: a column index is out of range")
    if unsorted or loops:
        entries = csr.tocoo()
        keep = entries.row != entries.col
        tidy = sp.csr_array((entries.data[keep], (entries.row[keep], entries.col[keep])), csr.shape)
        return checked(tidy, name, symmetric=symmetric, weighted=weighted, threads=threads)
    if not is_finite:
        raise ValueError(f"{name} must be finite, but holds NaN or infinity off its diagonal")
    if symmetric and imbalance % 2**64:
        values = _mean_of_halves(csr, name)
    # It is not the user's object, and making another would take as long as checking a small graph.
    csr.indptr, csr.indices = rows.start.view(np.int32), rows.neighbour.view(np.int32)
    csr.data = values if weighted else csr.data
    return csr


def _square_csr(matrix: Any, name: str) -> sp.csr_array:
    if not sp.issparse(matrix):
        matrix = np.asarray(matrix)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"{name} must be a square matrix, but has shape {matrix.shape}")
    if matrix.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold real numbers, not {matrix.dtype}")
    if matrix.shape[0] > MAX_NEURONS:
        raise InputError(f"{name} has {matrix.shape[0]:,} rows; the limit is {MAX_NEURONS:,}")
    csr = sp.csr_array(matrix.astype(np.float32) if matrix.dtype == np.float16 else matrix)
    if csr.nnz > 2 * MAX_SYNAPSES:
        raise InputError(f"{name} has {csr.nnz // 2:,} edges; the limit is {MAX_SYNAPSES:,}")
    return csr


def _mean_of_halves(csr: sp.csr_array, name: str) -> np.ndarray:
    """Symmetric values for a matrix that only rounding keeps from being so. Raises for another."""
    mirrored, tolerance = csr.T.tocsr(), _ROUNDING.get(csr.dtype, 0)
    if not (
        np.array_equal(csr.indptr, mirrored.indptr)
        and np.array_equal(csr.indices, mirrored.indices)
    ):
        rows, columns = ((csr != 0) != (mirrored != 0)).nonzero()
        if len(rows):
            raise _asymmetry(csr, name, rows[0], columns[0])
        raise ValueError(
            f"{name} must be symmetric, but a zero is stored on one side of the diagonal only"
        )
    mean = np.empty(csr.nnz)
    for first in range(0, csr.nnz, _VALUES_PER_TASK):
        block = slice(first, first + _VALUES_PER_TASK)
        one, other = (half.data[block].astype(float) / 2 for half in (csr, mirrored))
        apart = np.abs(one - other) > tolerance * np.maximum(np.abs(one), np.abs(other))
        if apart.any():
            entry = first + int(apart.argmax())
            raise _asymmetry(
                csr, name, csr.indptr.searchsorted(entry, "right") - 1, csr.indices[entry]
            )
        mean[block] = one + other
    return mean


def _asymmetry(csr: sp.csr_array, name: str, u: int, v: int) -> ValueError:
    return ValueError(
        f"{name} must be symmetric, but entry ({u}, {v}) is {csr[u, v]} "
        f"and entry ({v}, {u}) is {csr[v, u]}"
    )


@kernel
def _survey(
    first: int, last: int, start: np.ndarray, neighbour: np.ndarray, values: np.ndarray
) -> tuple[int, int, int, int]:
    """Count faults. Entries add their hash above the diagonal and subtract it below, so the sum
    is 0 for a symmetric matrix, and for another with probability 2^-64."""
    outside = unsorted = loops = 0
    imbalance = uint64(0)
    for u in range(uint64(first), uint64(last)):
        least = uint64(0)
        for k in entries(start, u):
            v = uint64(neighbour[k])
            unsorted += v < least
            outside += v >= uint64(len(start) - 1)
            loops += v == u
            digest, least = bits(min(u, v) << uint64(32) | max(u, v), 1), v + uint64(1)
            if len(values):
                digest = bits(digest ^ (values[k] if values[k] << uint64(1) else uint64(0)), 1)
            imbalance += digest if u < v else uint64(0) - digest
    return outside, unsorted, loops, imbalance
