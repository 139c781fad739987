"""Move one unit of charge, and keep the invariants."""

from numba import int64

from spikeflow.dynamics.extras import put_to_sleep
from spikeflow.dynamics.rates import update_skips
from spikeflow.dynamics.repair import (
    check_floor,
    keep_window,
    note_broken,
    repair_floors,
    split_up_field,
)
from spikeflow.dynamics.sieve import mark
from spikeflow.dynamics.state import DOWN, UP, State, unlisted
from spikeflow.dynamics.synapses import Synapses, row
from spikeflow.dynamics.ties import apply_ties, near_ties
from spikeflow.kernel.jit import step


@step
def transfer(synapses: Synapses, state: State, u: int, v: int) -> None:
    """u steps down by a unit, and then v steps up."""
    u_lower, v_lower = state.charge[u] - 1, int64(state.charge[v])
    keep_window(synapses, state, u, u_lower)
    keep_window(synapses, state, v, v_lower + 1)
    state.window[u].steps += 1
    state.window[v].steps += 1
    state.charge[u] = u_lower
    # Both lists are read before any unpredictable branch, so that their loads overlap.
    u_tied, v_tied = near_ties(state, u, u_lower), near_ties(state, v, v_lower)
    if u_tied:
        apply_ties(synapses, state, u, u_lower, -1, u_tied)
    if u_lower == 0:
        _empty(synapses, state, u)
    state.charge[v] = v_lower + 1
    if v_lower == 0:
        _wake(synapses, state, v)
    if v_tied:
        apply_ties(synapses, state, v, v_lower, +1, v_tied)
    if state.clock[0].broken:
        repair_floors(synapses, state)


@step
def _empty(synapses: Synapses, state: State, u: int) -> None:
    state.field[DOWN, u] = state.clock[0].never
    mark(state, DOWN, u)
    state.spare[u] = 0
    split_up_field(state, u)
    _step_at_zero(synapses, state, u, -1)
    put_to_sleep(state, u)


@step
def _wake(synapses: Synapses, state: State, u: int) -> None:
    state.field[UP, u] += state.spare[u]
    state.spare[u] = state.clock[0].never
    state.field[DOWN, u] = -state.field[UP, u]
    check_floor(state, u, DOWN)
    _step_at_zero(synapses, state, u, +1)


@step
def _step_at_zero(synapses: Synapses, state: State, u: int, direction: int) -> None:
    """u steps between 0 and 1. That changes UP of its empty neighbours, which are not listed."""
    for k in row(synapses, u):
        x = synapses.neighbour[k]
        state.spare[x] -= 2 * direction * synapses.weight[k]
        if state.spare[x] < 0:
            note_broken(state, x, UP)
    state.clock[0].skippable += direction * unlisted(synapses, state, u)
    update_skips(state)
