"""The engine's data, and the six invariants that hold between any two transfers."""

from typing import Any, NamedTuple

import numpy as np
from numba import uint64

from spikeflow.dynamics.synapses import Synapses, degree
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH, gather

# Each neuron has two fields, and a floor for each.
# 1. FIELDS. UP and DOWN are the changes in Eq. 2 if the neuron alone gained or lost one unit. An
#    empty neuron's DOWN is `never`.
# 2. FLOORS. No field is below its floor.
# An empty neuron keeps the part of UP that is above the floor in `spare`, where a charged one has
# a large number that means nothing. So a row of them is updated, and checked, in one small array.
UP, DOWN = 0, 1
SLOT = 2  # a tick is tagged with its target (UP), its source (DOWN) and this

# One more neuron, nobody, is the source in a vacant slot. It can neither send nor swap.
NOBODYS_CHARGE = -1
MOST_GROUPS = 7  # in a near list, so that one word has a bit for each neighbour
BLOCK = 64  # ticks, so that one word has a bit for each
SIFTED, QUEUE = 2 * BLOCK, 4 * BLOCK  # the lengths of the rings that look ahead
REVERSED = 1 << 31


def window_type(integer: np.dtype) -> np.dtype:
    """Each neuron has a window of charges. `steps` only feeds the forecast.

    3. WINDOWS. A charged neuron's charge is within `low` .. `high`. The windows of `near`
       neighbours overlap its own, and its near list holds them all, unless they do not fit.
    """
    return np.dtype([(name, integer) for name in ("low", "high", "near", "steps")], align=True)


def group_type(integer: np.dtype) -> np.dtype:
    """A piece of a near list, which is one cache line if weights have 32 bits."""
    return np.dtype([("neighbour", np.uint32, WIDTH), ("weight", integer, WIDTH)], align=True)


def pair_type(integer: np.dtype) -> np.dtype:
    """An ordered pair of neurons, and its synapse's entry in the source's row. With REVERSED
    added, the entry is in the target's row instead.

    4. CANDIDATES. A pair is in the plan or among the extras, once, if and only if `is_candidate`
       holds for its floors. By 2, every other pair would be rejected.
    """
    places = [(name, np.uint32) for name in ("source", "target", "entry")]
    return np.dtype([*places, ("weight", integer)], align=True)


# How many candidates a neuron is the source of, and the first slot in the chain of its extras.
OUTGOING = np.dtype([(name, np.int32) for name in ("planned", "extras", "chain")], align=True)
NO_SLOT = -1

# 5. SKIPPABLE. `skippable` counts the pairs that have a charged source and are not candidates.
CLOCK = np.dtype(
    [
        ("iterations", np.int64),
        ("skippable", np.int64),
        ("planned", np.int64),  # candidates in the plan
        ("slots", np.int64),  # of the table of extras, in use or vacated
        ("opened", np.int64),  # slots that tick: those, and a few vacant ones after them
        ("vacant", np.int64),  # the first slot in the chain of vacated ones
        ("ticks", np.int64),  # decided in this epoch
        ("counted", np.int64),  # ticks that are part of `iterations`
        ("sifted", np.int64),  # ticks; 0 if those ahead must be drawn again
        ("transfers", np.int64),  # in this epoch
        ("broken", np.int64),  # floors waiting for repair
        ("test_every", np.int64),  # ticks between tests for a frozen state; 0 for none
        ("mover", np.int64),  # where the last search for a move ended
        ("beyond_cache", np.int64),  # whether even charges and fields need loading early
        ("skip_scale", np.float64),
        ("temperature", np.float64),  # 1 / β
        ("reach", np.int64),  # the largest energy change that can be accepted
        ("margin", np.int64),  # how far below its field a broken floor is put back
        ("never", np.int64),
        ("slot_key", np.uint64),  # of this epoch's random stream
    ],
    align=True,
)


def sieve_type(integer: np.dtype) -> np.dtype:
    """What a block of ticks looked like when it was sifted. `likely` only guides loading.

    6. MARKS. A sifted tick that is not `marked` would be rejected, and its `source_charge` is
       above 0 if and only if its source is charged.
    """
    columns = ("source_charge", "target_charge", "fields", "spare", "weight")
    return np.dtype(
        [
            ("tag", np.uint16, (3, BLOCK)),
            *((name, integer, BLOCK) for name in columns),
            ("marked", np.uint64),
            ("likely", np.uint64),
            ("rest_of_cache_line", np.uint64, 6),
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
    wait: np.ndarray  # [tick] -> a unit exponential, for the iterations skipped before it
    allowance: np.ndarray  # [tick] -> the largest energy change that it accepts
    next_in_chain: np.ndarray  # [slot] -> slot
    queue: np.ndarray  # a ring: [tick] -> a place in `pair`
    sieve: np.ndarray  # a ring: [block]
    broken: np.ndarray  # 2 · neuron + side
    scratch: np.ndarray
    clock: np.ndarray  # one CLOCK record


@step
def nobody(state: State) -> int:
    """The number of the extra neuron, which is also the number of real ones."""
    return len(state.charge) - 1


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
    return degree(synapses, u) - state.outgoing[u].planned - state.outgoing[u].extras
