"""Prepare an epoch from a forecast. Nothing here reads the state, so it runs beside the chain."""

import math
from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.basics.streams import PLANNED_TICKS
from spikeflow.dynamics.fixed_point import FixedPoint
from spikeflow.dynamics.forecast import forecast_type
from spikeflow.dynamics.state import (
    NO_SLOT,
    OUTGOING,
    QUEUE,
    group_type,
    is_candidate,
    overlaps,
    pair_type,
    put_near,
    window_type,
)
from spikeflow.dynamics.synapses import Synapses, in_row, prefetch_row, row, vectors_of_row
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.memory import Arena
from spikeflow.kernel.random import below, exponential, stream_keys
from spikeflow.kernel.vectors import WIDTH, collect, gather, take

_BATCH = 1024  # ticks drawn at a time
_AHEAD = 32  # those whose cache misses overlap


class Heat(NamedTuple):
    """1 / β, and the largest energy change that can be accepted, in units of integer weight."""

    temperature: float
    reach: int


class Lists(NamedTuple):
    """The part of `State` that each plan replaces."""

    window: np.ndarray
    near: np.ndarray
    outgoing: np.ndarray
    pair: np.ndarray
    wait: np.ndarray
    allowance: np.ndarray


class Plan:
    """Near lists for the forecast windows, and ticks drawn among the forecast candidates."""

    def __init__(
        self, fixed: FixedPoint, near_groups: int, slots: int, most_ticks: int, arena: Arena
    ) -> None:
        self._fixed = fixed
        neurons, integer = len(fixed.number), fixed.synapses.weight.dtype
        self.forecast = arena.zeros(neurons, forecast_type(integer))
        self.lists = Lists(
            window=arena.zeros(neurons, window_type(integer)),
            outgoing=arena.zeros(neurons, OUTGOING),
            near=arena.zeros((neurons, near_groups), group_type(integer)),
            pair=arena.zeros(slots + most_ticks + QUEUE, pair_type(integer)),
            wait=arena.zeros(most_ticks, np.float32),
            allowance=arena.zeros(most_ticks + QUEUE, integer),
        )
        self._ticks = self.lists.pair[slots:-QUEUE]  # the sieve looks past the last one
        self.ticks = self._ticks[:0]  # independent uniform draws among the candidates
        self.candidates = 0

    def draw(self, table: np.ndarray, heat: Heat, duration: float, seed: int, epoch: int) -> None:
        """Complete the plan from `forecast`, with `duration` ticks per candidate if they fit."""
        synapses, forecast = self._fixed.synapses, self.forecast
        awake = np.flatnonzero(forecast["down_floor"] != self._fixed.never).astype(np.uint32)
        scratch = np.empty(max(len(forecast) + WIDTH, _BATCH + _AHEAD), np.uint32)
        self.candidates = _list(synapses, forecast, awake, heat.reach, self.lists, table, scratch)
        count = math.ceil(duration * self.candidates)
        self.ticks = self._ticks[:count]
        tick_key, wait_key, heat_key = stream_keys(seed, PLANNED_TICKS, epoch, count=3)
        _draw_ticks(table[: self.candidates], tick_key, scratch, self.ticks)
        _draw_waits(wait_key, self.lists.wait[: len(self.ticks)])
        _draw_allowances(heat_key, heat, self.lists.allowance[: len(self.ticks)])


@kernel
def _list(
    synapses: Synapses,
    forecast: np.ndarray,
    awake: np.ndarray,
    reach: int,
    lists: Lists,
    table: np.ndarray,
    scratch: np.ndarray,
) -> int:
    """Establish invariants 3 and 4 for the forecast. Returns the number of candidates."""
    for u in range(len(forecast)):
        outgoing, window = lists.outgoing[u], lists.window[u]
        outgoing.planned, outgoing.extras, outgoing.chain = 0, 0, NO_SLOT
        if window.near:  # its unused places are read too, and would be cache misses
            for place in range(WIDTH):
                put_near(lists.near, u, place, u, 0)
        window.low, window.high, window.near, window.steps = forecast[u].low, forecast[u].high, 0, 0
    listed = 0
    for index, u in enumerate(awake):
        prefetch_row(synapses, awake[min(index + 1, len(awake) - 1)])
        found = _list_candidates(synapses, forecast, u, reach, table[listed:], scratch)
        lists.outgoing[u].planned, listed = found, listed + found
        lists.window[u].near = _list_near(synapses, forecast, u, lists.near, scratch)
        down = forecast[u].down_floor
        for k in row(synapses, u):
            other = forecast[synapses.neighbour[k]]
            other.best_offer = min(other.best_offer, down + 2 * min(synapses.weight[k], 0))
    return listed


@step
def _list_candidates(
    synapses: Synapses,
    forecast: np.ndarray,
    u: int,
    reach: int,
    table: np.ndarray,
    scratch: np.ndarray,
) -> int:
    found, down = uint64(0), forecast[u].down_floor
    for first in vectors_of_row(synapses, u):
        ups = gather(forecast["up_floor"], synapses.neighbour, first)
        listing = is_candidate(down, ups, take(synapses.weight, first), reach)
        found = collect(scratch, found, first, listing & in_row(synapses, u, first))
    for index in range(found):
        pair, k = table[index], scratch[index]
        pair.source, pair.target, pair.entry = u, synapses.neighbour[k], k
        pair.weight = synapses.weight[k]
    return int64(found)


@step
def _list_near(
    synapses: Synapses, forecast: np.ndarray, u: int, near: np.ndarray, scratch: np.ndarray
) -> int:
    found, low, high = uint64(0), forecast[u].low, forecast[u].high
    for first in vectors_of_row(synapses, u):
        touching = overlaps(low, high, forecast, synapses.neighbour, first)
        found = collect(scratch, found, first, touching & in_row(synapses, u, first))
    if int64(found) <= WIDTH * near.shape[1]:
        for place, k in enumerate(scratch[:found]):
            put_near(near, u, place, synapses.neighbour[k], synapses.weight[k])
    return int64(found)


@kernel
def _draw_ticks(table: np.ndarray, key: int, drawn: np.ndarray, ticks: np.ndarray) -> None:
    for first in range(0, len(ticks), _BATCH):
        for i in range(_BATCH + _AHEAD):
            drawn[i] = below(key, first + i, len(table))
        for i in range(uint64(min(_BATCH, len(ticks) - first))):
            prefetch(table, drawn[i + uint64(_AHEAD)])
            ticks[uint64(first) + i] = table[drawn[i]]


@kernel
def _draw_waits(key: int, waits: np.ndarray) -> None:
    for i in range(len(waits)):
        waits[i] = exponential(key, i)


@kernel
def _draw_allowances(key: int, heat: Heat, allowances: np.ndarray) -> None:
    """Metropolis' rule: an allowance is at least ΔE with probability min(1, exp(-β ΔE))."""
    for i in range(len(allowances)):
        allowances[i] = min(exponential(key, i) * heat.temperature, heat.reach)
