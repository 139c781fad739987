"""The largest eigenvalues of a large symmetric matrix, each as often as it is repeated.

Lanczos' method, with thick restarts (Wu and Simon 2000), sees only one direction in each
eigenspace. So it is run again, at right angles to all that was found, until that adds nothing.
SciPy's `eigsh` would not do for the runs: it draws unseeded numbers on a matrix of low rank.
"""

import numpy as np
import scipy.sparse as sp

from spikeflow.basics.streams import LANCZOS_START
from spikeflow.kernel.random import generator

TOLERANCE = 1e-10  # of an eigenvalue, relative to the largest in size
_SPARE_VECTORS = 20
_CHANCE_TO_MISS = 1e-6  # about that of a run which stops early overlooking a repeat
_NOISE = 1e-13  # a vector that shrinks so much was within the basis


def vectors_needed(count: int) -> int:
    """The matrix must have more rows than this."""
    return 2 * count + _basis_size(count)


def largest_eigenvalues(matrix: sp.csr_array, count: int) -> tuple[np.ndarray, float]:
    """The `count` largest, descending, and about the size of the largest in size."""
    search = _Search(matrix)
    values = search.find(count, -np.inf)
    while (missed := search.find(1, values[-1])[0]) > values[-1] + TOLERANCE * search.norm:
        values = np.sort([*values[:-1], missed])[::-1]
    return values * search.unit, search.norm * search.unit


def _basis_size(count: int) -> int:
    return 2 * count + _SPARE_VECTORS


class _Search:
    """Finds eigenvalues that it has not found before, in a unit that keeps squares finite."""

    def __init__(self, matrix: sp.csr_array) -> None:
        self._matrix, self._rng = matrix, generator(0, LANCZOS_START)
        self._found = np.empty((0, matrix.shape[0]))
        self.unit, self.norm = float(max(matrix.data.max(), -matrix.data.min())), 1.0

    def find(self, count: int, floor: float) -> np.ndarray:
        """The next `count` eigenvalues, descending. Those far below `floor` are less precise."""
        found, size, kept = len(self._found), _basis_size(count), 0
        vectors = np.empty((found + size + 1, self._matrix.shape[0]))
        vectors[:found], basis, projected = self._found, vectors[found:], np.zeros((size, size))
        basis[0] = self._random_direction(self._found)
        while True:
            for last in range(kept, size):
                parts, rest = self._extend(vectors, found + last)
                projected[last, : last + 1] = parts[found:]
            values, mixes = np.linalg.eigh(projected)
            self.norm = max(self.norm, np.abs(values).max())
            kept = count + (size - count) // 3
            values, mixes = values[::-1][:kept], mixes[:, ::-1][:, :kept]
            basis[:kept], basis[kept] = mixes.T @ basis[:size], basis[size]
            allowed = np.maximum(TOLERANCE * self.norm, _CHANCE_TO_MISS * (floor - values))
            if (rest * np.abs(mixes[-1]) <= allowed)[:count].all():
                self._found = vectors[: found + count].copy()
                return values[:count]
            projected[:kept, :kept] = np.diag(values)

    def _extend(self, vectors: np.ndarray, last: int) -> tuple[np.ndarray, float]:
        """Make the next vector from the matrix times the last. Returns that product's parts along
        the vectors so far, and the length of the rest."""
        product = self._matrix @ vectors[last] / self.unit
        parts = _remove_parts(vectors[: last + 1], product)
        rest = float(np.linalg.norm(product))
        if rest <= _NOISE * self.norm:
            vectors[last + 1] = self._random_direction(vectors[: last + 1])
            return parts, 0.0
        vectors[last + 1] = product / rest
        return parts, rest

    def _random_direction(self, away_from: np.ndarray) -> np.ndarray:
        vector = self._rng.standard_normal(self._matrix.shape[0])
        _remove_parts(away_from, vector)
        return vector / np.linalg.norm(vector)


def _remove_parts(vectors: np.ndarray, vector: np.ndarray) -> np.ndarray:
    """Turn `vector` at right angles to orthonormal `vectors`, and return what it lost of each.

    Most lies along the last two. With that gone, one pass over all usually loses no precision.
    """
    parts = np.zeros(len(vectors))
    for number, some in enumerate((slice(-2, None), slice(None), slice(None), slice(None))):
        along = vectors[some] @ vector
        vector -= along @ vectors[some]
        parts[some] += along
        if number and along @ along <= vector @ vector:
            break
    return parts
