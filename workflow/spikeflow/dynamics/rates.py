"""Count the iterations: the ticks with a charged source, and those skipped before each tick."""

import math

from numba import uint64

from spikeflow.dynamics.sieve import sieve_of
from spikeflow.dynamics.state import BLOCK, State
from spikeflow.kernel.jit import step
from spikeflow.kernel.random import LARGEST_EXPONENTIAL


@step
def skipped_before(state: State, tick: int) -> int:
    """How many skippable pairs are drawn between the last tick and this one."""
    return int(state.wait[uint64(tick)] * state.clock[0].skip_scale)


@step
def count_iterations(state: State) -> None:
    """Count the ticks that have been decided since the last call. They are all in one block."""
    clock, iterations = state.clock[0], 0
    first = uint64(clock.counted)
    charge = sieve_of(state, first).source_charge[first % uint64(BLOCK) :]
    for i in range(uint64(clock.ticks) - first):  # the model draws no empty source
        iterations += skipped_before(state, first + i) + (charge[i] > 0)
    clock.iterations += iterations
    clock.counted = clock.ticks


@step
def most_iterations_in_block(state: State, pairs: int) -> int:
    """A bound that holds whatever the block's transfers do, if the network has so many pairs."""
    return BLOCK * int(2 + LARGEST_EXPONENTIAL * (1 + pairs / max(state.clock[0].planned, 1)))


@step
def update_skips(state: State) -> None:
    """Make `skipped_before` geometric for the present counts of pairs, from the next tick on."""
    clock = state.clock[0]
    count_iterations(state)
    listed = clock.planned + clock.opened
    clock.skip_scale = 1 / math.log1p(listed / clock.skippable) if clock.skippable else 0.0
