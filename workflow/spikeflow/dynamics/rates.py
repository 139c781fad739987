"""Which candidate a tick falls on, and how many iterations are skipped before it."""

import math
from typing import Any

from numba import int64, uint64

from spikeflow.dynamics.state import QUEUE, State
from spikeflow.kernel.jit import step
from spikeflow.kernel.random import below


@step
def queued(number: int) -> int:
    """The place of an ever-growing number in a ring."""
    return uint64(number) % uint64(QUEUE)


@step
def queue_ticks(state: State, first: int, last: int) -> None:
    """Draw these ticks, which may not wrap around the ring, uniformly among the candidates.

    A tick falls on a slot of the extras as often as their number says, and otherwise on the pair
    that the plan drew for it.
    """
    clock, queue = state.clock[0], state.queue[queued(first) :]
    key, slots, listed = clock.slot_key, clock.opened, clock.planned + clock.opened
    for i in range(last - first):
        drawn = int64(below(key, first + i, listed))
        queue[i] = drawn if drawn < slots else len(state.next_in_chain) + first + i


@step
def pair_of(state: State, tick: int) -> Any:
    """The pair that a queued tick falls on."""
    return state.pair[state.queue[queued(tick)]]


@step
def update_skips(state: State) -> None:
    """Make floor(exponential · `skip_scale`) the number of skippable pairs drawn before a tick."""
    clock = state.clock[0]
    listed = clock.planned + clock.opened
    clock.skip_scale = 1 / math.log1p(listed / clock.skippable) if clock.skippable else 0.0
