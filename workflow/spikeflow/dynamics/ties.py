"""A step between the charges `lower` and `lower` + 1 is noticed only by neighbours at those two."""

from typing import Any

from numba import int64, uint64

from spikeflow.dynamics.repair import check_floor
from spikeflow.dynamics.state import DOWN, UP, State, get_near
from spikeflow.dynamics.synapses import Synapses, in_row, vectors_of_row
from spikeflow.kernel.instructions import lowest_bit
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH, collect, gather

OVERFLOWED = -1


@step
def near_ties(state: State, u: int, lower: int) -> int:
    """The mask of the places in u's near list that notice a step, or OVERFLOWED."""
    near = state.window[u].near
    if near > WIDTH * state.near.shape[1]:
        return OVERFLOWED
    # Even an empty list is scanned, since a branch on its length would be unpredictable.
    tied, first = _at_step(gather(state.charge, state.near[u, 0].neighbour, 0), lower), WIDTH
    while first < near:
        group = state.near[u, uint64(first) // uint64(WIDTH)]
        tied |= _at_step(gather(state.charge, group.neighbour, 0), lower) << first
        first += WIDTH
    return tied & (1 << near) - 1


@step
def apply_ties(
    synapses: Synapses, state: State, u: int, lower: int, direction: int, tied: int
) -> None:
    """Update the fields of u and its charged neighbours, given `near_ties` for a step by ±1."""
    own = 0, 0
    if tied == OVERFLOWED:
        for k in state.scratch[: _collect_row_ties(synapses, state, u, lower)]:
            x, weight = synapses.neighbour[k], synapses.weight[k]
            own = _tie(state, x, lower, -2 * direction * weight, own)
    else:
        while tied:
            x, weight = get_near(state.near, u, lowest_bit(tied))
            own = _tie(state, x, lower, -2 * direction * weight, own)
            tied &= tied - 1
    for side in (UP, DOWN):
        state.field[side, u] += own[side]
        check_floor(state, u, side)


@step
def _at_step(charges: Any, lower: int) -> int:
    """The mask of the charged neighbours at either end of a step."""
    return (max(lower, 1) <= charges) & (charges <= lower + 1)


@step
def _collect_row_ties(synapses: Synapses, state: State, u: int, lower: int) -> int:
    found = uint64(0)
    for first in vectors_of_row(synapses, u):
        tied = _at_step(gather(state.charge, synapses.neighbour, first), lower)
        found = collect(state.scratch, found, first, tied & in_row(synapses, u, first))
    return found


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
