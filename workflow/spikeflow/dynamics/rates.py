"""How planned ticks, extra ticks and skipped iterations interleave.

Every pair is equally likely to be drawn, so the waits between kinds are geometric. They have no
memory, and may be drawn afresh whenever a count changes.
"""

import math

import numpy as np
from numba import uint64

from spikeflow.dynamics.state import State
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import rare_step, step
from spikeflow.kernel.random import below, exponential

STOCK = 256  # exponentials made at a time, which is ten times cheaper than one by one
_NO_EXTRA = 2**62


@rare_step
def fill_exponentials(key: int, first: int, values: np.ndarray) -> None:
    """Draws `first`, `first` + 1, ... of a stream."""
    for i in range(len(values)):
        values[i] = exponential(key, first + i)


@step
def next_exponential(state: State) -> float:
    """A fresh unit exponential."""
    clock = state.clock[0]
    place = uint64(clock.draws) % uint64(STOCK)
    if place == 0:
        fill_exponentials(clock.wait_key, clock.draws, state.stock)
    clock.draws += 1
    return state.stock[place]


@step
def _geometric_scale(hits: int, misses: int) -> float:
    """floor(exponential · this) is the number of misses before a hit, drawing uniformly."""
    return 1 / math.log1p(hits / misses) if misses else 0.0


@step
def update_skips(state: State) -> None:
    """Call when the number of skippable pairs has changed."""
    clock = state.clock[0]
    clock.skip_scale = _geometric_scale(clock.planned + clock.slots, clock.skippable)


@step
def update_rates(state: State) -> None:
    """Call when the table of extras has grown."""
    clock = state.clock[0]
    clock.extra_scale = _geometric_scale(clock.slots, clock.planned)
    update_skips(state)
    schedule_extra(state)


@step
def schedule_extra(state: State) -> None:
    """Draw when the next extra tick comes, and which slot it falls on."""
    clock = state.clock[0]
    clock.until_extra = _NO_EXTRA
    if clock.slots:
        clock.next_slot = below(clock.slot_key, clock.draws, clock.slots)
        prefetch(state.extra, clock.next_slot)
        clock.until_extra = int(next_exponential(state) * clock.extra_scale)
        clock.extra_wait = next_exponential(state)
