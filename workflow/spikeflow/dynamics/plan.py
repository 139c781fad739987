"""Prepare an epoch from a forecast. Nothing here reads the state, so it runs beside the chain."""

import math
from collections.abc import Iterator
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
from spikeflow.graph.csr import row_starts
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
    """Near lists for the forecast windows, and ticks drawn among the forecast candidates.

    Ticks are drawn from a table of the candidates. Early in a run nearly every pair is one, and
    the table would be a third of all memory. So a large network's plans get no `table`. They use
    the memory of the waits and allowances, which are drawn last, and fill it piece by piece.
    """

    def __init__(
        self,
        fixed: FixedPoint,
        near_groups: int,
        slots: int,
        most_ticks: int,
        arena: Arena,
        table: np.ndarray,
    ) -> None:
        self._fixed = fixed
        neurons, integer = len(fixed.number), fixed.synapses.weight.dtype
        self.forecast = arena.zeros(neurons, forecast_type(integer))
        # A pair takes the room of two waits and two allowances. A piece holds at least a row.
        pairs = arena.zeros(max(most_ticks + QUEUE + 1, 2 * neurons) // 2, pair_type(integer))
        allowance = pairs.view(integer)[: most_ticks + QUEUE]
        self.lists = Lists(
            window=arena.zeros(neurons, window_type(integer)),
            outgoing=arena.zeros(neurons, OUTGOING),
            near=arena.zeros((neurons, near_groups), group_type(integer)),
            pair=arena.zeros(slots + most_ticks + QUEUE, pair_type(integer)),
            wait=pairs.view(np.float32)[allowance.nbytes // 4 :][:most_ticks],
            allowance=allowance,
        )
        self.log = allowance.view(np.uint32)  # transfers take the places of spent allowances
        self._table = table if len(table) else pairs
        self._ticks = self.lists.pair[slots:-QUEUE]  # the sieve looks past the last one
        self.ticks = self._ticks[:0]  # independent uniform draws among the candidates
        self.candidates = 0

    def draw(self, heat: Heat, duration: float, seed: int, epoch: int) -> None:
        """Complete the plan from `forecast`, with `duration` ticks per candidate if they fit."""
        synapses, forecast, table = self._fixed.synapses, self.forecast, self._table
        awake = np.flatnonzero(forecast["down_floor"] != self._fixed.never).astype(np.uint32)
        scratch = np.empty(max(len(forecast) + WIDTH, _BATCH + _AHEAD), np.uint32)
        self.candidates = _list(synapses, forecast, awake, heat.reach, self.lists, table, scratch)
        self.ticks = self._ticks[: math.ceil(duration * self.candidates)]
        tick_key, wait_key, heat_key = stream_keys(seed, PLANNED_TICKS, epoch, count=3)
        for before, piece in self._pieces(awake, heat.reach, scratch):
            _draw_ticks(piece, before, self.candidates, tick_key, scratch, self.ticks)
        _draw_waits(wait_key, self.lists.wait[: len(self.ticks)])
        _draw_allowances(heat_key, heat, self.lists.allowance[: len(self.ticks)])

    def _pieces(
        self, awake: np.ndarray, reach: int, scratch: np.ndarray
    ) -> Iterator[tuple[int, np.ndarray]]:
        """Each piece of the table, after the number of candidates before it."""
        synapses, table = self._fixed.synapses, self._table
        if self.candidates <= len(table):
            yield 0, table[: self.candidates]
            return
        starts, first = row_starts(self.lists.outgoing["planned"][awake]).astype(np.int64), 0
        while first < len(awake):
            last = int(starts.searchsorted(starts[first] + len(table), "right")) - 1
            if first:  # `_list` has left the first piece in the table
                _fill_table(synapses, self.forecast, awake[first:last], reach, table, scratch)
            yield int(starts[first]), table[: starts[last] - starts[first]]
            first = last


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


@kernel
def _fill_table(
    synapses: Synapses,
    forecast: np.ndarray,
    sources: np.ndarray,
    reach: int,
    table: np.ndarray,
    scratch: np.ndarray,
) -> None:
    listed = 0
    for index, u in enumerate(sources):
        prefetch_row(synapses, sources[min(index + 1, len(sources) - 1)])
        listed += _list_candidates(synapses, forecast, u, reach, table[listed:], scratch)


@step
def _list_candidates(
    synapses: Synapses,
    forecast: np.ndarray,
    u: int,
    reach: int,
    table: np.ndarray,
    scratch: np.ndarray,
) -> int:
    """Count u's candidates, and put as many as fit into the table."""
    found, down = uint64(0), forecast[u].down_floor
    for first in vectors_of_row(synapses, u):
        ups = gather(forecast["up_floor"], synapses.neighbour, first)
        listing = is_candidate(down, ups, take(synapses.weight, first), reach)
        found = collect(scratch, found, first, listing & in_row(synapses, u, first))
    for index in range(min(found, uint64(len(table)))):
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
def _draw_ticks(
    piece: np.ndarray, before: int, candidates: int, key: int, drawn: np.ndarray, ticks: np.ndarray
) -> None:
    """Fill in the ticks that fall on this piece of the table."""
    size = uint64(len(piece))
    for first in range(0, len(ticks), _BATCH):
        for i in range(_BATCH + _AHEAD):  # a draw before the piece wraps round, to beyond it
            drawn[i] = min(below(key, first + i, candidates) - uint64(before), size)
        for i in range(uint64(min(_BATCH, len(ticks) - first))):
            prefetch(piece, drawn[i + uint64(_AHEAD)])
            if drawn[i] < size:
                ticks[uint64(first) + i] = piece[drawn[i]]


@kernel
def _draw_waits(key: int, waits: np.ndarray) -> None:
    for i in range(len(waits)):
        waits[i] = exponential(key, i)


@kernel
def _draw_allowances(key: int, heat: Heat, allowances: np.ndarray) -> None:
    """Metropolis' rule: an allowance is at least ΔE with probability min(1, exp(-β ΔE))."""
    for i in range(len(allowances)):
        allowances[i] = min(exponential(key, i) * heat.temperature, heat.reach)
