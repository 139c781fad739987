"""The engine's data, and the five invariants that hold between any two transfers."""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.graph.csr import entries
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel, step

UP, DOWN = 0, 1
_NEURONS_IN_CACHE = 80_000


def field_type(integer: np.dtype) -> np.dtype:
    """Each neuron has two fields, found with `field_of`.

    1. FIELDS. The UP and DOWN `value`s are the changes in Eq. 2 if the neuron alone gained or lost
       one unit. An empty neuron's DOWN is `never`.
    2. FLOORS. No `value` is below its `floor`.
    """
    return np.dtype([("value", integer), ("floor", integer)], align=True)


def window_type(integer: np.dtype) -> np.dtype:
    """Each neuron has a window of charges. `steps` only feeds the forecast.

    3. WINDOWS. A charged neuron's charge is within `low` .. `high`. The windows of `near`
       neighbours overlap its own, and its near list holds them all, unless they do not fit.
    """
    return np.dtype([(name, integer) for name in ("low", "high", "near", "steps")], align=True)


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
        ("iterations", np.int64),  # up to and including the last event
        ("skippable", np.int64),
        ("planned", np.int64),  # candidates in the plan
        ("slots", np.int64),  # of the table of extras, in use or vacated
        ("vacant", np.int64),  # the first slot in the chain of vacated ones
        ("ticks", np.int64),  # planned ticks used in this epoch
        ("draws", np.int64),  # exponentials used in this epoch
        ("transfers", np.int64),  # in this epoch
        ("broken", np.int64),  # floors waiting for repair
        ("until_extra", np.int64),  # planned ticks before the next extra one,
        ("next_slot", np.int64),  # its slot,
        ("extra_wait", np.float64),  # and its exponential for the iterations skipped before it
        ("skip_scale", np.float64),
        ("extra_scale", np.float64),
        ("beta", np.float64),  # per unit of integer energy
        ("reach", np.int64),  # the largest energy change that can be accepted
        ("margin", np.int64),  # how far below its value a broken floor is put back
        ("never", np.int64),
        ("wait_key", np.uint64),  # this epoch's random streams
        ("slot_key", np.uint64),
    ],
    align=True,
)


class State(NamedTuple):
    """All that a transfer reads or changes."""

    charge: np.ndarray
    field: np.ndarray
    window: np.ndarray
    near: np.ndarray  # [neuron] -> its near list
    near_weight: np.ndarray
    outgoing: np.ndarray
    extra: np.ndarray  # [slot] -> a PAIR
    next_in_chain: np.ndarray  # [slot] -> slot
    stock: np.ndarray  # of exponentials
    broken: np.ndarray  # places in `field`
    scratch: np.ndarray
    clock: np.ndarray  # one CLOCK record


@step
def field_of(state: State, u: int, side: int) -> Any:
    """Neuron u's UP or DOWN field."""
    return state.field[uint64(2 * u + side)]


@step
def energy_change(synapses: Synapses, state: State, u: int, v: int, entry: int) -> int:
    """The change in Eq. 2 if u sends a unit to v."""
    change = field_of(state, u, DOWN).value + field_of(state, v, UP).value
    if state.charge[u] == state.charge[v] + 1:
        # They swap places. Each field expected the gap between them to close, and it does not.
        change += 2 * synapses.weight[entry]
    return change


@step
def is_candidate(one_floor: int, other_floor: int, weight: int, reach: int) -> bool:
    """Whether a move could be accepted: the left side is a lower bound on `energy_change`."""
    return one_floor + other_floor + 2 * min(weight, 0) <= reach


@step
def overlaps(low: int, high: int, other: Any) -> bool:
    """Whether two windows share a charge. Windows start at 1, so `high` = 0 overlaps none."""
    return (low <= other.high) & (other.low <= high)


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


@step
def prefetch_neighbours(synapses: Synapses, state: State, u: int) -> None:
    """Start loading the fields of u's neighbours, if they are unlikely to be in the cache."""
    if len(state.charge) > _NEURONS_IN_CACHE:
        for k in entries(synapses.start, u):
            prefetch(state.field, 2 * synapses.neighbour[k])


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
        field_of(state, u, UP).value = up
        field_of(state, u, DOWN).value = down if own else state.clock[0].never


@kernel
def has_move_below(synapses: Synapses, state: State, bound: int) -> bool:
    """Whether some move changes the energy by less than `bound`."""
    for u in range(len(state.charge)):
        if state.charge[u]:
            for k in entries(synapses.start, u):
                if energy_change(synapses, state, u, synapses.neighbour[k], k) < bound:
                    return True
    return False


@kernel
def total_energy(synapses: Synapses, charge: np.ndarray) -> float:
    """Eq. 2, in units of integer weight."""
    energy = 0.0
    for u in range(len(charge)):
        if charge[u]:  # each synapse is counted from its better-charged end
            row = 0.0
            for k in entries(synapses.start, u):
                row += float(synapses.weight[k]) * max(charge[u] - charge[synapses.neighbour[k]], 0)
            energy += row
    return energy
