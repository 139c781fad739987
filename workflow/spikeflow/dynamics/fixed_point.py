"""The network as the engine wants it: weights as integers, so that energy changes never drift, and
neurons renumbered so that those which stay busy share the CPU's cache lines."""

import math
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from spikeflow.dynamics.synapses import SPAN, Synapses
from spikeflow.graph.csr import Rows, entries, row_starts, rows_of
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.memory import Arena
from spikeflow.kernel.vectors import WIDTH

_HEADROOM_BITS = 4  # floors and `never` lie a few times beyond the largest row sum
_TIERS = np.array([0.03, 0.08, 0.2, 0.5])  # shares of the neurons


class FixedPoint(NamedTuple):
    """A real weight is `unit` times its integer."""

    synapses: Synapses
    number: np.ndarray  # [row of the matrix] -> the engine's number for that neuron
    unit: float
    typical: int  # the mean size of a weight
    never: int  # above every charge, and at least 8 times any neuron's Σ|w|

    @property
    def mean_degree(self) -> float:
        """Synapses per neuron."""
        return len(self.synapses.neighbour) / max(len(self.number), 1)

    @property
    def start(self) -> np.ndarray:
        """Where the matrix's rows start."""
        span = self.synapses.span[self.number]
        return row_starts(span["stop"] - span["start"])

    def rows(self) -> Rows:
        """The matrix's own rows, in new arrays."""
        neighbour = np.empty_like(self.synapses.neighbour)
        _renumber(self.synapses.neighbour, np.argsort(self.number).astype(np.uint32), neighbour)
        return Rows(self.start, neighbour)

    def energy(self, typical_weights: float) -> int:
        """So many mean weights as an integer, kept small enough to add to any field."""
        return int(min(typical_weights * max(self.typical, 1), self.never // 8))


def to_fixed_point(weights: sp.csr_array, total_charge: int) -> FixedPoint:
    """Use int32 where that loses nothing, as for generated networks. Else use int64, whose
    rounding is finer than that of adding up the heaviest row in floating point."""
    rows = rows_of(weights)
    sums = np.empty(weights.shape[0])
    heaviest, mean = _row_sums(rows.start, weights.data, sums)
    if not (heaviest == 0 or 1e-280 < heaviest < 1e280):
        raise ValueError(f"weights are out of range: one neuron's add up to {heaviest:g} in size")
    for kind in (np.int32, np.int64)[total_charge >= 2**30 :]:
        bits = np.iinfo(kind).bits - 1
        unit = math.ldexp(1, math.frexp(heaviest)[1] + _HEADROOM_BITS - bits)
        integers = Arena().zeros(weights.nnz + WIDTH, kind)[:-WIDTH]
        if not _round(weights.data, 1 / unit, integers):
            break
    number, span = _busiest_first(sums), np.empty(len(sums), SPAN)
    span["start"][number], span["stop"][number] = rows.start[:-1], rows.start[1:]
    neighbour = np.zeros(weights.nnz + WIDTH, np.uint32)[:-WIDTH]
    _renumber(rows.neighbour, number, neighbour)
    synapses = Synapses(span, neighbour, integers)
    return FixedPoint(synapses, number, unit, round(mean / unit), 2 ** (bits - 1))


def _busiest_first(sums: np.ndarray) -> np.ndarray:
    """Number the neurons. Charge ends up among those whose weights have the lowest sums. Within a
    tier they keep their order, which keeps neighbours close."""
    tiers = np.split(np.argsort(sums, kind="stable"), (_TIERS * len(sums)).astype(int))
    number = np.empty(len(sums), np.uint32)
    number[np.concatenate([np.sort(tier) for tier in tiers])] = np.arange(len(sums))
    return number


@kernel
def _renumber(neurons: np.ndarray, number: np.ndarray, renumbered: np.ndarray) -> None:
    for k in range(len(neurons)):
        renumbered[k] = number[neurons[k]]


@kernel
def _row_sums(start: np.ndarray, weight: np.ndarray, sums: np.ndarray) -> tuple[float, float]:
    """Fill in each row's sum. Returns the largest Σ|w| of a row, and the mean |w|."""
    heaviest = total = 0.0
    for u in range(len(sums)):
        signed = size = 0.0
        for k in entries(start, u):
            signed, size = signed + weight[k], size + abs(weight[k])
        sums[u], heaviest, total = signed, max(heaviest, size), total + size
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
