"""Move one unit of charge, and keep the invariants."""

from numba import uint64

from spikeflow.dynamics.extras import put_to_sleep
from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.repair import keep_window, repair_floors, set_field
from spikeflow.dynamics.state import DOWN, UP, State, field_of, prefetch_neighbours, unlisted
from spikeflow.graph.csr import entries
from spikeflow.kernel.jit import step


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
    if (lower > 0) & (state.window[u].near == 0):
        return  # no ties before or after, so no field changes
    if lower == 0:
        _shift_empty_neighbours(synapses, state, u, direction)
        state.clock[0].skippable += direction * unlisted(synapses, state, u)
        if charge == 0:
            put_to_sleep(state, u)
    tied = _shift_charged_neighbours(synapses, state, u, lower, direction)

    # Stepping back undoes this step. Stepping on repeats it, except against the new ties.
    onward, back = (UP, DOWN) if direction > 0 else (DOWN, UP)
    change = field_of(state, u, onward).value
    set_field(state, u, back, -change)
    set_field(state, u, onward, change + 2 * tied if charge else state.clock[0].never)


@step
def _shift_empty_neighbours(synapses: Synapses, state: State, u: int, direction: int) -> None:
    """u steps between 0 and 1, which changes UP of its empty neighbours."""
    never = state.clock[0].never
    prefetch_neighbours(synapses, state, u)
    for k in entries(synapses.start, u):
        x = synapses.neighbour[k]
        shift = 2 * direction * synapses.weight[k] * (field_of(state, x, DOWN).value == never)
        set_field(state, x, UP, field_of(state, x, UP).value - shift)


@step
def _shift_charged_neighbours(
    synapses: Synapses, state: State, u: int, lower: int, direction: int
) -> int:
    """Change UP of the charged neighbours at `lower`, and DOWN of those at `lower` + 1.

    Returns the total weight of those that u now ties with.
    """
    near = uint64(state.window[u].near)
    if near <= uint64(state.near.shape[1]):
        neighbour, weight = state.near[u], state.near_weight[u]
    else:
        row = slice(synapses.start[u], synapses.start[u + 1])
        neighbour, weight = synapses.neighbour[row], synapses.weight[row]
        near = uint64(len(neighbour))
    least, found = max(lower, 1), uint64(0)
    for k in range(near):  # collected first, since a branch here would be unpredictable
        state.scratch[found] = k
        found += uint64(uint64(state.charge[neighbour[k]] - least) <= uint64(lower + 1 - least))
    tied = 0
    for index in range(found):
        x, w = neighbour[state.scratch[index]], weight[state.scratch[index]]
        side = state.charge[x] - lower  # UP is 0 and DOWN is 1
        set_field(
            state, x, side, field_of(state, x, side).value + 2 * direction * w * (2 * side - 1)
        )
        tied += w * (side == (direction > 0))
    return tied
