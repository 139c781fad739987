"""Prepare an epoch from a forecast. Nothing here reads the state, so it runs beside the chain."""

import math
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.dynamics.fixed_point import FixedPoint, Synapses
from spikeflow.dynamics.forecast import forecast_type
from spikeflow.dynamics.rates import fill_exponentials
from spikeflow.dynamics.state import NO_SLOT, OUTGOING, PAIR, is_candidate, overlaps, window_type
from spikeflow.graph.csr import entries
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.memory import aligned_zeros
from spikeflow.kernel.random import below, stream_keys

_BATCH = 64  # ticks whose cache misses overlap


class Lists(NamedTuple):
    """The part of `State` that each plan replaces."""

    window: np.ndarray
    near: np.ndarray
    near_weight: np.ndarray
    outgoing: np.ndarray


class Plan:
    """Near lists for the forecast windows, and ticks drawn among the forecast candidates."""

    def __init__(self, fixed: FixedPoint, near_capacity: int, most_ticks: int) -> None:
        self._fixed = fixed
        neurons, integer = len(fixed.synapses.start) - 1, fixed.synapses.weight.dtype
        self.forecast = np.zeros(neurons, forecast_type(integer))
        self.lists = Lists(
            np.zeros(neurons, window_type(integer)),
            aligned_zeros((neurons, near_capacity), np.uint32),
            aligned_zeros((neurons, near_capacity), integer),
            np.empty(neurons, OUTGOING),
        )
        self._ticks, self._waits = np.empty(most_ticks, PAIR), np.empty(most_ticks, np.float32)
        self.ticks = self._ticks[:0]  # independent uniform draws among the candidates
        self.waits = self._waits[:0]  # a unit exponential each, for the iterations skipped before
        self.candidates = 0

    def draw(self, table: np.ndarray, reach: int, duration: float, seed: int, epoch: int) -> None:
        """Complete the plan from `forecast`, with `duration` ticks per candidate if they fit."""
        synapses, scratch = self._fixed.synapses, np.empty(len(self.forecast) + 1, np.uint32)
        self.candidates = _list(
            synapses, self.forecast, reach, self._fixed.never, self.lists, table, scratch
        )
        count = math.ceil(duration * self.candidates)
        self.ticks, self.waits = self._ticks[:count], self._waits[:count]
        tick_key, wait_key = stream_keys(seed, 4, epoch, count=2)
        _draw_ticks(synapses, table[: self.candidates], tick_key, self.ticks)
        _draw_waits(wait_key, self.waits)


@kernel
def _list(
    synapses: Synapses,
    forecast: np.ndarray,
    reach: int,
    never: int,
    lists: Lists,
    table: np.ndarray,
    scratch: np.ndarray,
) -> int:
    """Establish invariants 3 and 4 for the forecast, in one pass over the awake neurons' rows.

    The table gets each candidate's source and entry, packed in one word. Returns their number.
    """
    listed = uint64(0)
    for u in range(len(forecast)):
        down, low, high = forecast[u].down_floor, forecast[u].low, forecast[u].high
        before, near = listed, uint64(0)
        if down != never:
            for k in entries(synapses.start, u):
                other, weight = forecast[synapses.neighbour[k]], synapses.weight[k]
                table[listed], scratch[near] = uint64(u) << uint64(32) | k, k
                listed += uint64(is_candidate(down, other.up_floor, weight, reach))
                near += uint64(overlaps(low, high, other))
                other.best_offer = min(other.best_offer, down + 2 * min(weight, 0))
        outgoing, window = lists.outgoing[u], lists.window[u]
        outgoing.planned, outgoing.extras, outgoing.chain = listed - before, 0, NO_SLOT
        window.low, window.high, window.near, window.steps = low, high, near, 0
        if near <= uint64(lists.near.shape[1]):
            for place in range(near):
                lists.near[u, place] = synapses.neighbour[scratch[place]]
                lists.near_weight[u, place] = synapses.weight[scratch[place]]
    return int64(listed)


@kernel
def _draw_ticks(synapses: Synapses, table: np.ndarray, key: int, ticks: np.ndarray) -> None:
    for first in range(0, len(ticks), _BATCH):
        batch = range(uint64(first), uint64(min(first + _BATCH, len(ticks))))
        for i in batch:
            ticks[i].entry = below(key, i, len(table))
            prefetch(table, ticks[i].entry)
        for i in batch:
            word = table[ticks[i].entry]
            ticks[i].source, ticks[i].entry = word >> uint64(32), word
            prefetch(synapses.neighbour, ticks[i].entry)
        for i in batch:
            ticks[i].target = synapses.neighbour[ticks[i].entry]


@kernel
def _draw_waits(key: int, waits: np.ndarray) -> None:
    fill_exponentials(key, 0, waits)
