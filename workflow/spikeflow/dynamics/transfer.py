"""Move one unit of charge, and keep the invariants."""

from typing import Any

from numba import int64, uint64

from spikeflow.dynamics.extras import put_to_sleep
from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.rates import update_skips
from spikeflow.dynamics.repair import (
    check_floor,
    keep_window,
    note_broken,
    repair_floors,
    split_up_field,
)
from spikeflow.dynamics.state import DOWN, UP, State, get_near, in_row, unlisted, vectors_of_row
from spikeflow.graph.csr import entries
from spikeflow.kernel.instructions import lowest_bit
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH, collect, gather


@step
def transfer(synapses: Synapses, state: State, u: int, v: int) -> None:
    """u sends a unit to v."""
    _step(synapses, state, u, -1)
    _step(synapses, state, v, +1)
    if state.clock[0].broken:
        repair_floors(synapses, state)


@step
def _step(synapses: Synapses, state: State, u: int, direction: int) -> None:
    """Change u's charge by +1 or -1. Only neighbours at the old or the new charge notice."""
    charge = state.charge[u] + direction
    lower = charge - (direction > 0)
    keep_window(synapses, state, u, charge)
    state.charge[u] = charge
    state.window[u].steps += 1
    if lower == 0 and direction > 0:
        _step_at_zero(synapses, state, u, direction)
    if state.window[u].near <= WIDTH * state.near.shape[1]:
        _tie_with_near(state, u, lower, direction)
    else:
        _tie_with_row(synapses, state, u, lower, direction)
    if lower == 0 and direction < 0:
        _step_at_zero(synapses, state, u, direction)


@step
def _tie(state: State, x: int, lower: int, shift: int, own: tuple[int, int]) -> tuple[int, int]:
    """Apply a step that makes or breaks a tie with x, and add what it does to the stepping
    neuron's UP and DOWN to `own`.

    If x is at the step's lower end, `shift` is added to x's UP and to the neuron's DOWN. If x is
    at the upper end, it is taken from x's DOWN and from the neuron's UP.
    """
    side = uint64(state.charge[x] - lower)  # UP is 0 and DOWN is 1
    taken = shift & -int64(side)
    state.field[side, x] += shift - 2 * taken
    check_floor(state, x, side)
    return own[UP] - taken, own[DOWN] + shift - taken


@step
def _shift_own(state: State, u: int, own: tuple[int, int]) -> None:
    for side in (UP, DOWN):
        state.field[side, u] += own[side]
        check_floor(state, u, side)


@step
def _at_step(charges: Any, lower: int) -> int:
    """The mask of the charged neighbours at either end of a step."""
    return (max(lower, 1) <= charges) & (charges <= lower + 1)


@step
def near_ties(state: State, u: int, lower: int) -> int:
    """The mask of the places in u's near list, which must fit, that notice a step."""
    near = state.window[u].near
    # Even an empty list is scanned, since a branch on its length would be unpredictable.
    tied, first = _at_step(gather(state.charge, state.near[u, 0].neighbour, 0), lower), WIDTH
    while first < near:
        group = state.near[u, uint64(first) // uint64(WIDTH)]
        tied |= _at_step(gather(state.charge, group.neighbour, 0), lower) << first
        first += WIDTH
    return tied & (1 << near) - 1


@step
def _tie_with_near(state: State, u: int, lower: int, direction: int) -> None:
    tied = near_ties(state, u, lower)
    if tied:
        own = 0, 0
        while tied:
            x, weight = get_near(state.near, u, lowest_bit(tied))
            own = _tie(state, x, lower, -2 * direction * weight, own)
            tied &= tied - 1
        _shift_own(state, u, own)


@step
def _tie_with_row(synapses: Synapses, state: State, u: int, lower: int, direction: int) -> None:
    found = uint64(0)
    for first in vectors_of_row(synapses, u):
        tied = _at_step(gather(state.charge, synapses.neighbour, first), lower)
        found = collect(state.scratch, found, first, tied & in_row(synapses, u, first))
    own = 0, 0
    for k in state.scratch[:found]:
        own = _tie(state, synapses.neighbour[k], lower, -2 * direction * synapses.weight[k], own)
    _shift_own(state, u, own)


@step
def _step_at_zero(synapses: Synapses, state: State, u: int, direction: int) -> None:
    """u steps between 0 and 1. That changes UP of its empty neighbours, which are not listed."""
    clock = state.clock[0]
    if direction > 0:
        state.field[UP, u] += state.spare[u]
        state.spare[u] = clock.never
        state.field[DOWN, u] = -state.field[UP, u]
        check_floor(state, u, DOWN)
    else:
        state.field[DOWN, u] = clock.never
        state.spare[u] = 0
        split_up_field(state, u)
    for k in entries(synapses.start, u):
        x = synapses.neighbour[k]
        spare = state.spare[x] - 2 * direction * synapses.weight[k]
        state.spare[x] = spare
        if spare < 0:
            note_broken(state, x, UP)
    clock.skippable += direction * unlisted(synapses, state, u)
    if direction < 0:
        put_to_sleep(state, u)
    update_skips(state)
