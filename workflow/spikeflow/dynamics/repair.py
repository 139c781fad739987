"""Restore the invariants when a neuron leaves what was forecast for it."""

import numpy as np
from numba import uint64

from spikeflow.dynamics.energy import up_field
from spikeflow.dynamics.extras import add_extra
from spikeflow.dynamics.rates import update_skips
from spikeflow.dynamics.sieve import mark
from spikeflow.dynamics.state import (
    DOWN,
    NO_SLOT,
    REVERSED,
    UP,
    State,
    is_candidate,
    nobody,
    overlaps,
    put_near,
    unlisted,
)
from spikeflow.dynamics.synapses import Synapses, in_row, prefetch_row, vectors_of_row
from spikeflow.kernel.jit import kernel, rare_step, step
from spikeflow.kernel.vectors import WIDTH, collect, gather, take

_LEAST_WIDENING = 8
_ROWS_IN_FLIGHT = 4


@step
def check_floor(state: State, u: int, side: int) -> None:
    """Call after changing a field that has no part in `spare`."""
    mark(state, side, u)
    if state.field[uint64(side), u] < state.floor[uint64(side), u]:
        note_broken(state, u, side)


@step
def note_broken(state: State, u: int, side: int) -> None:
    """Leave a floor for `repair_floors`."""
    state.broken[uint64(state.clock[0].broken)] = 2 * u + side
    state.clock[0].broken += 1


@step
def split_up_field(state: State, u: int) -> None:
    """Put all that an empty neuron's UP has above its floor into `spare`."""
    state.spare[u] += state.field[UP, u] - state.floor[UP, u]
    state.field[UP, u] = state.floor[UP, u]
    mark(state, UP, u)


@step
def repair_floors(synapses: Synapses, state: State) -> None:
    """Restore invariant 2, keeping 4 and 5."""
    broken = state.broken[: state.clock[0].broken]
    for index in range(-_ROWS_IN_FLIGHT, len(broken)):
        if index + _ROWS_IN_FLIGHT < len(broken):
            prefetch_row(synapses, broken[index + _ROWS_IN_FLIGHT] >> 1)
        if index >= 0:
            _lower_floor(synapses, state, uint64(broken[index] >> 1), uint64(broken[index] & 1))
    state.clock[0].broken = 0
    update_skips(state)


@step
def _lower_floor(synapses: Synapses, state: State, u: int, side: int) -> None:
    """Put the floor back under the field, and list the pairs that this makes candidates."""
    clock, old = state.clock[0], state.floor[side, u]
    field = state.field[DOWN, u] if side == DOWN else up_field(state, u)
    if field >= old:
        return
    new, reach, found = field - clock.margin, clock.reach, uint64(0)
    state.floor[side, u], opposite = new, state.floor[uint64(1) - side]
    if state.charge[u] == 0:
        split_up_field(state, u)
    for first in vectors_of_row(synapses, u):
        others, weights = gather(opposite, synapses.neighbour, first), take(synapses.weight, first)
        now = is_candidate(new, others, weights, reach) & in_row(synapses, u, first)
        found = collect(
            state.scratch, found, first, now & ~is_candidate(old, others, weights, reach)
        )
    for k in state.scratch[:found]:
        if side == DOWN:
            add_extra(state, u, synapses.neighbour[k], k, synapses.weight[k])
        else:
            add_extra(state, synapses.neighbour[k], u, k + REVERSED, synapses.weight[k])


@step
def keep_window(synapses: Synapses, state: State, u: int, charge: int) -> None:
    """Restore invariant 3 for u at this charge."""
    window = state.window[u]
    if (charge > window.high) | ((charge < window.low) & (charge > 0)):
        _widen_window(synapses, state, u, charge)


@rare_step
def _widen_window(synapses: Synapses, state: State, u: int, charge: int) -> None:
    """Stretch the window past the charge, and list the neighbours that it now overlaps."""
    prefetch_row(synapses, u)
    window, found = state.window[u], uint64(0)
    low, high = window.low, window.high
    room = max((high - low) // 2, _LEAST_WIDENING)
    if charge < low:
        window.low = max(charge - room, 1)
    if charge > high:
        window.high = min(charge + room, state.clock[0].never)
    for first in vectors_of_row(synapses, u):
        now = overlaps(window.low, window.high, state.window, synapses.neighbour, first)
        before = overlaps(low, high, state.window, synapses.neighbour, first)
        found = collect(state.scratch, found, first, now & ~before & in_row(synapses, u, first))
    for k in state.scratch[:found]:
        _add_near(state, u, synapses.neighbour[k], synapses.weight[k])
        _add_near(state, synapses.neighbour[k], u, synapses.weight[k])


@step
def _add_near(state: State, u: int, x: int, weight: int) -> None:
    place = state.window[u].near
    if place < WIDTH * state.near.shape[1]:
        put_near(state.near, u, place, x, weight)
    state.window[u].near = place + 1


@kernel
def adopt(synapses: Synapses, state: State) -> None:
    """Take on a plan that was made an epoch ago, and repair what has changed since."""
    clock, skippable = state.clock[0], 0
    clock.slots = clock.opened = clock.ticks = clock.counted = clock.sifted = clock.transfers = 0
    clock.vacant = NO_SLOT
    for u in range(np.uint32(nobody(state))):
        if state.charge[u] == 0:
            split_up_field(state, u)
        if up_field(state, u) < state.floor[UP, u]:
            note_broken(state, u, UP)
        check_floor(state, u, DOWN)
        keep_window(synapses, state, np.uint32(u), np.int64(state.charge[u]))
        skippable += unlisted(synapses, state, u) * (state.charge[u] > 0)
    clock.skippable = skippable
    repair_floors(synapses, state)
