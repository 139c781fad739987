"""The engine's data, and the five invariants that hold between any two transfers."""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.graph.csr import entries
from spikeflow.kernel.instructions import either, prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.vectors import WIDTH, gather, mask_of_first

# Each neuron has two fields, and a floor for each.
# 1. FIELDS. UP and DOWN are the changes in Eq. 2 if the neuron alone gained or lost one unit. An
#    empty neuron's DOWN is `never`.
# 2. FLOORS. No field is below its floor.
# An empty neuron keeps the part of UP that is above the floor in `spare`, where a charged one has
# a large number that means nothing. So a row of them is updated, and checked, in one small array.
UP, DOWN = 0, 1

# One more neuron, nobody, is the source in a vacant slot. It can neither send nor swap.
NOBODYS_CHARGE = -1
MOST_GROUPS = 7  # in a near list, so that one word has a bit for each neighbour
QUEUE = 1024  # the length of the rings that look ahead


def window_type(integer: np.dtype) -> np.dtype:
    """Each neuron has a window of charges. `steps` only feeds the forecast.

    3. WINDOWS. A charged neuron's charge is within `low` .. `high`. The windows of `near`
       neighbours overlap its own, and its near list holds them all, unless they do not fit.
    """
    return np.dtype([(name, integer) for name in ("low", "high", "near", "steps")], align=True)


def group_type(integer: np.dtype) -> np.dtype:
    """A piece of a near list, which is one cache line if weights have 32 bits."""
    return np.dtype([("neighbour", np.uint32, WIDTH), ("weight", integer, WIDTH)], align=True)


# An ordered pair of neurons, and its synapse's entry in the source's row. With REVERSED added, the
# entry is in the target's row instead.
# 4. CANDIDATES. A pair is in the plan or among the extras, once, if and only if `is_candidate`
#    holds for its floors. By 2, every other pair would be rejected.
PAIR = np.dtype([("source", np.uint32), ("target", np.uint32), ("entry", np.uint32)], align=True)
REVERSED = 1 << 31

# How many candidates a neuron is the source of, and the first slot in the chain of its extras.
OUTGOING = np.dtype([(name, np.int32) for name in ("planned", "extras", "chain")], align=True)
NO_SLOT = -1

# 5. SKIPPABLE. `skippable` counts the pairs that have a charged source and are not candidates.
CLOCK = np.dtype(
    [
        ("iterations", np.int64),  # up to and including the last tick
        ("skippable", np.int64),
        ("planned", np.int64),  # candidates in the plan
        ("slots", np.int64),  # of the table of extras, in use or vacated
        ("opened", np.int64),  # slots that tick: those, and a few vacant ones after them
        ("vacant", np.int64),  # the first slot in the chain of vacated ones
        ("ticks", np.int64),  # decided in this epoch
        ("queued", np.int64),  # ticks drawn in this epoch; 0 if they must be drawn again
        ("guesses", np.int64),
        ("transfers", np.int64),  # in this epoch
        ("broken", np.int64),  # floors waiting for repair
        ("test_every", np.int64),  # ticks between tests for a frozen state; 0 for none
        ("mover", np.int64),  # where the last search for a move ended
        ("skip_scale", np.float64),
        ("beta", np.float64),  # per unit of integer energy
        ("reach", np.int64),  # the largest energy change that can be accepted
        ("margin", np.int64),  # how far below its field a broken floor is put back
        ("never", np.int64),
        ("slot_key", np.uint64),  # this epoch's random streams
        ("heat_key", np.uint64),
    ],
    align=True,
)


class State(NamedTuple):
    """All that a transfer reads or changes."""

    charge: np.ndarray
    field: np.ndarray  # [side, neuron]
    floor: np.ndarray
    spare: np.ndarray
    window: np.ndarray
    near: np.ndarray  # [neuron] -> the groups of its near list
    outgoing: np.ndarray
    pair: np.ndarray  # the slots of the extras, then the plan's draw for each tick
    next_in_chain: np.ndarray  # [slot] -> slot
    queue: np.ndarray  # a ring: [tick] -> a place in `pair`
    guess: np.ndarray  # a ring of the pairs that are likely to transfer
    guesses_before: np.ndarray  # a ring: [tick] -> a place in `guess`
    broken: np.ndarray  # 2 · neuron + side
    scratch: np.ndarray
    clock: np.ndarray  # one CLOCK record


@step
def nobody(state: State) -> int:
    """The number of the extra neuron, which is also the number of real ones."""
    return len(state.charge) - 1


@step
def up_field(state: State, v: int) -> int:
    """UP, with the part that an empty neuron keeps in `spare`."""
    return state.field[UP, v] + either(state.charge[v] == 0, state.spare[v], 0)


@step
def energy_change(synapses: Synapses, state: State, u: int, v: int, entry: int) -> int:
    """The change in Eq. 2 if u sends a unit to v."""
    change = state.field[DOWN, u] + up_field(state, v)
    if state.charge[u] == state.charge[v] + 1:
        # They swap places. Each field expected the gap between them to close, and it does not.
        change += 2 * synapses.weight[uint64(entry) % uint64(REVERSED)]
    return change


@step
def is_candidate(one_floor: int, other_floors: Any, weights: Any, reach: int) -> int:
    """The mask of the moves that could be accepted, by a lower bound on `energy_change`."""
    return one_floor + other_floors + 2 * min(weights, 0) <= reach


@step
def overlaps(low: int, high: int, windows: np.ndarray, neighbour: np.ndarray, first: int) -> int:
    """The mask of the neighbours from `first` on whose windows share a charge with this one.

    Windows start at 1, so `high` = 0 overlaps none.
    """
    lows = gather(windows["low"], neighbour, first)
    return (low <= gather(windows["high"], neighbour, first)) & (lows <= high)


@step
def vectors_of_row(synapses: Synapses, u: int) -> range:
    """The first entry of each vector in u's row."""
    return range(np.int64(synapses.start[u]), np.int64(synapses.start[u + 1]), WIDTH)


@step
def in_row(synapses: Synapses, u: int, first: int) -> int:
    """The mask of the entries from `first` on that are still u's."""
    return mask_of_first(np.int64(synapses.start[u + 1]) - first)


@step
def get_near(near: np.ndarray, u: int, place: int) -> tuple[int, int]:
    """The neighbour and the weight at one place of u's near list."""
    group, lane = near[u, uint64(place) // uint64(WIDTH)], uint64(place) % uint64(WIDTH)
    return group.neighbour[lane], group.weight[lane]


@step
def put_near(near: np.ndarray, u: int, place: int, x: int, weight: int) -> None:
    """Fill one place of u's near list."""
    group, lane = near[u, uint64(place) // uint64(WIDTH)], uint64(place) % uint64(WIDTH)
    group.neighbour[lane], group.weight[lane] = x, weight


@step
def unlisted(synapses: Synapses, state: State, u: int) -> int:
    """How many of the pairs with source u are not candidates."""
    degree = np.int64(synapses.start[u + 1]) - synapses.start[u]
    return degree - state.outgoing[u].planned - state.outgoing[u].extras


@step
def prefetch_row(synapses: Synapses, u: int) -> None:
    """Start loading all of u's synapses."""
    for k in range(synapses.start[u], synapses.start[u + 1] + 15, 16):
        prefetch(synapses.neighbour, k)
        prefetch(synapses.weight, k)


@kernel
def compute_fields(
    first: int, last: int, start: np.ndarray, synapses: Synapses, state: State
) -> None:
    """Establish invariant 1."""
    for u in range(first, last):
        own, up, down = state.charge[u], 0, 0
        for k in entries(start, u):
            other, weight = state.charge[synapses.neighbour[k]], synapses.weight[k]
            up += weight * (2 * (other <= own) - 1)
            down += weight * (2 * (other >= own) - 1)
        state.field[UP, u], state.spare[u] = up, state.clock[0].never if own else 0
        state.field[DOWN, u] = down if own else state.clock[0].never


@kernel
def has_move_below(synapses: Synapses, state: State, bound: int) -> bool:
    """Whether some move changes the energy by less than `bound`. The last one found often does."""
    clock = state.clock[0]
    for first, last in ((clock.mover, nobody(state)), (0, clock.mover)):
        for u in range(uint64(first), uint64(last)):
            if state.charge[u]:
                for k in entries(synapses.start, u):
                    if energy_change(synapses, state, u, synapses.neighbour[k], k) < bound:
                        clock.mover = u
                        return True
    return False


def total_energy(state: State) -> int:
    """Eq. 2, in units of integer weight. Where charges differ, |σu - σv| is linear in each."""
    charged = np.flatnonzero(state.charge > 0)
    up, down = state.field[:, charged].astype(np.int64 if state.field.itemsize == 4 else object)
    return int(state.charge[charged] @ (up - down)) // 2
