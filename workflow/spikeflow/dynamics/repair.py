"""Restore the invariants when a neuron leaves what was forecast for it."""

import numpy as np
from numba import uint64

from spikeflow.dynamics.extras import add_extra
from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.rates import update_rates
from spikeflow.dynamics.state import (
    DOWN,
    NO_SLOT,
    REVERSED,
    UP,
    State,
    field_of,
    is_candidate,
    overlaps,
    prefetch_neighbours,
    prefetch_row,
    unlisted,
)
from spikeflow.graph.csr import entries
from spikeflow.kernel.jit import kernel, rare_step, step

_LEAST_WIDENING = 8
_ROWS_IN_FLIGHT = 4


@step
def set_field(state: State, u: int, side: int, value: int) -> None:
    """Change a field. If that breaks its floor, `repair_floors` must follow."""
    field = field_of(state, u, side)
    field.value = value
    if value < field.floor:
        state.broken[uint64(state.clock[0].broken)] = 2 * u + side
        state.clock[0].broken += 1


@step
def repair_floors(synapses: Synapses, state: State) -> None:
    """Restore invariant 2, keeping 4 and 5."""
    broken = state.broken[: state.clock[0].broken]
    for index in range(-_ROWS_IN_FLIGHT, len(broken)):
        if index + _ROWS_IN_FLIGHT < len(broken):
            prefetch_row(synapses, broken[index + _ROWS_IN_FLIGHT] >> 1)
        if index >= 0:
            _lower_floor(synapses, state, broken[index] >> 1, broken[index] & 1)
    state.clock[0].broken = 0


@step
def _lower_floor(synapses: Synapses, state: State, u: int, side: int) -> None:
    """Put the floor back under the value, and list the pairs that this makes candidates."""
    field, reach = field_of(state, u, side), state.clock[0].reach
    if field.value >= field.floor:
        return
    prefetch_neighbours(synapses, state, u)
    old, new = field.floor, field.value - state.clock[0].margin
    field.floor, found = new, uint64(0)
    for k in entries(synapses.start, u):
        other, weight = field_of(state, synapses.neighbour[k], 1 - side).floor, synapses.weight[k]
        state.scratch[found] = k
        now, before = (
            is_candidate(new, other, weight, reach),
            is_candidate(old, other, weight, reach),
        )
        found += uint64(now != before)
    for k in state.scratch[:found]:
        if side == DOWN:
            add_extra(state, u, synapses.neighbour[k], k)
        else:
            add_extra(state, synapses.neighbour[k], u, k + REVERSED)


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
    window = state.window[u]
    low, high = window.low, window.high
    room = max((high - low) // 2, _LEAST_WIDENING)
    if charge < low:
        window.low = max(charge - room, 1)
    if charge > high:
        window.high = min(charge + room, state.clock[0].never)
    for k in entries(synapses.start, u):
        x = synapses.neighbour[k]
        if overlaps(window.low, window.high, state.window[x]) != overlaps(
            low, high, state.window[x]
        ):
            _add_near(state, u, x, synapses.weight[k])
            _add_near(state, x, u, synapses.weight[k])


@step
def _add_near(state: State, u: int, x: int, weight: int) -> None:
    place = state.window[u].near
    if place < state.near.shape[1]:
        state.near[u, place], state.near_weight[u, place] = x, weight
    state.window[u].near = place + 1


@kernel
def adopt(synapses: Synapses, state: State, forecast: np.ndarray) -> None:
    """Take on a plan that was made an epoch ago, and repair what has changed since."""
    clock, skippable = state.clock[0], 0
    clock.slots = clock.ticks = clock.draws = clock.transfers = 0
    clock.vacant = NO_SLOT
    for u in range(np.uint32(len(state.charge))):
        up, down = field_of(state, u, UP), field_of(state, u, DOWN)
        up.floor, down.floor = forecast[u].up_floor, forecast[u].down_floor
        set_field(state, u, UP, up.value)
        set_field(state, u, DOWN, down.value)
        keep_window(synapses, state, np.uint32(u), np.int64(state.charge[u]))
        skippable += unlisted(synapses, state, u) * (state.charge[u] > 0)
    clock.skippable = skippable
    repair_floors(synapses, state)
    update_rates(state)
