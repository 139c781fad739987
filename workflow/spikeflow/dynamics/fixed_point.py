"""Weights as integers, so that energy changes can be kept up to date for ever without drift."""

import math
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from spikeflow.graph.csr import entries, rows_of
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.vectors import WIDTH

_HEADROOM_BITS = 4  # floors and `never` lie a few times beyond the largest row sum


class Synapses(NamedTuple):
    """`Rows` with integer weights. Their type, int32 or int64, is that of the whole state.

    A vector may be read from any entry: the arrays are views that leave out WIDTH zeros.
    """

    start: np.ndarray
    neighbour: np.ndarray
    weight: np.ndarray


class FixedPoint(NamedTuple):
    """A real weight is `unit` times its integer."""

    synapses: Synapses
    unit: float
    typical: int  # the mean size of a weight
    never: int  # above every charge, and at least 8 times any neuron's Σ|w|

    @property
    def mean_degree(self) -> float:
        """Synapses per neuron."""
        return len(self.synapses.neighbour) / max(len(self.synapses.start) - 1, 1)

    def energy(self, typical_weights: float) -> int:
        """So many mean weights as an integer, kept small enough to add to any field."""
        return int(min(typical_weights * max(self.typical, 1), self.never // 8))


def to_fixed_point(weights: sp.csr_array, total_charge: int) -> FixedPoint:
    """Use int32 where that loses nothing, as for generated networks. Else use int64, whose
    rounding is finer than that of adding up the heaviest row in floating point."""
    rows = rows_of(weights)
    heaviest, mean = _row_sums(rows.start, weights.data)
    if not (heaviest == 0 or 1e-280 < heaviest < 1e280):
        raise ValueError(f"weights are out of range: one neuron's add up to {heaviest:g} in size")
    for kind in (np.int32, np.int64)[total_charge >= 2**30 :]:
        bits = np.iinfo(kind).bits - 1
        unit = math.ldexp(1, math.frexp(heaviest)[1] + _HEADROOM_BITS - bits)
        integers = np.zeros(weights.nnz + WIDTH, kind)[:-WIDTH]
        if not _round(weights.data, 1 / unit, integers):
            break
    neighbour = np.pad(rows.neighbour, (0, WIDTH))[:-WIDTH]
    return FixedPoint(
        Synapses(rows.start, neighbour, integers), unit, round(mean / unit), 2 ** (bits - 1)
    )


@kernel
def _row_sums(start: np.ndarray, weight: np.ndarray) -> tuple[float, float]:
    heaviest = total = 0.0
    for u in range(len(start) - 1):
        row = 0.0
        for k in entries(start, u):
            row += abs(weight[k])
        heaviest, total = max(heaviest, row), total + row
    return heaviest, total / max(len(weight), 1)


@kernel
def _round(weight: np.ndarray, scale: float, integers: np.ndarray) -> bool:
    """Return whether any weight had to be rounded."""
    rounded = 0
    for k in range(len(weight)):
        nearest = np.rint(weight[k] * scale)
        integers[k] = nearest
        rounded += nearest != weight[k] * scale
    return rounded > 0
