"""What the fields say about the energy."""

import numpy as np
from numba import uint64

from spikeflow.dynamics.state import DOWN, UP, State, nobody
from spikeflow.dynamics.synapses import Synapses, row
from spikeflow.kernel.instructions import either
from spikeflow.kernel.jit import kernel, step


@step
def up_field(state: State, v: int) -> int:
    """UP, with the part that an empty neuron keeps in `spare`."""
    return state.field[UP, v] + either(state.charge[v] == 0, state.spare[v], 0)


@step
def energy_change(state: State, u: int, v: int, weight: int) -> int:
    """The change in Eq. 2 if u sends a unit to v."""
    # If they swap places, each field expected the gap between them to close, and it does not.
    swap = either(state.charge[u] == state.charge[v] + 1, 2 * weight, 0)
    return state.field[DOWN, u] + up_field(state, v) + swap


@kernel
def compute_fields(
    first: int, last: int, _: np.ndarray, number: np.ndarray, synapses: Synapses, state: State
) -> None:
    """Establish invariant 1 for these rows of the matrix."""
    for u in number[first:last]:
        own, up, down = state.charge[u], 0, 0
        for k in row(synapses, u):
            other, weight = state.charge[synapses.neighbour[k]], synapses.weight[k]
            up += weight * (2 * (other <= own) - 1)
            down += weight * (2 * (other >= own) - 1)
        state.field[UP, u], state.spare[u] = up, state.clock[0].never if own else 0
        state.field[DOWN, u] = down if own else state.clock[0].never


@step
def from_last_mover(state: State) -> tuple[range, range]:
    """All neurons, from the one at which the last search for a move ended. It often has another."""
    mover = uint64(state.clock[0].mover)
    return range(mover, uint64(nobody(state))), range(uint64(0), mover)


@kernel
def can_move(synapses: Synapses, state: State) -> bool:
    """Whether some move could be accepted."""
    clock = state.clock[0]
    for neurons in from_last_mover(state):
        for u in neurons:
            if state.charge[u]:
                for k in row(synapses, u):
                    change = energy_change(state, u, synapses.neighbour[k], synapses.weight[k])
                    if change <= clock.reach:
                        clock.mover = u
                        return True
    return False


def total_energy(state: State) -> int:
    """Eq. 2, in units of integer weight. Where charges differ, |σu - σv| is linear in each."""
    charged = np.flatnonzero(state.charge > 0)
    up, down = state.field[:, charged].astype(np.int64 if state.field.itemsize == 4 else object)
    return int(state.charge[charged] @ (up - down)) // 2
