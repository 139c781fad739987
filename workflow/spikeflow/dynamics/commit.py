"""The Metropolis chain itself: decide the ticks one after another, on the current state."""

import numpy as np
from numba import int64, uint64

from spikeflow.dynamics.energy import energy_change
from spikeflow.dynamics.frozen import has_frozen
from spikeflow.dynamics.lookahead import warm_caches
from spikeflow.dynamics.rates import count_iterations, most_iterations_in_block, skipped_before
from spikeflow.dynamics.sieve import pair_of, sieve_of, sift_ahead
from spikeflow.dynamics.state import BLOCK, State
from spikeflow.dynamics.synapses import Synapses
from spikeflow.dynamics.transfer import transfer
from spikeflow.kernel.instructions import lowest_bit
from spikeflow.kernel.jit import kernel, step

EPOCH_OVER, AT_LIMIT, PAUSED = range(3)


@kernel
def commit(
    synapses: Synapses, state: State, ticks: int, sent: np.ndarray, limit: int, patience: int
) -> int:
    """Run to the end of the epoch's `ticks`, to iteration `limit` or for `patience` blocks, and
    say which.

    Each transfer's entry is logged in `sent`. Stopping uses no random number, so calling again
    goes on along the same trajectory.
    """
    clock = state.clock[0]
    near_limit = limit - most_iterations_in_block(state, len(synapses.neighbour))
    for _ in range(patience):
        if clock.ticks == ticks or clock.slots > len(state.next_in_chain):
            return EPOCH_OVER
        is_tested = clock.test_every and clock.ticks % clock.test_every == 0
        if is_tested and has_frozen(synapses, state):
            return EPOCH_OVER
        sift_ahead(state)
        last = min(clock.ticks - clock.ticks % BLOCK + BLOCK, ticks)
        if clock.iterations >= near_limit:
            if clock.iterations + skipped_before(state, clock.ticks) >= limit:
                return AT_LIMIT
            last = clock.ticks + 1
        _decide(synapses, state, last, sent)
        count_iterations(state)
    return PAUSED


@step
def _decide(synapses: Synapses, state: State, last: int, sent: np.ndarray) -> None:
    """Decide a block's ticks before `last`. Stop early if those ahead must be drawn again."""
    clock = state.clock[0]
    sieve, block = sieve_of(state, clock.ticks), clock.ticks - clock.ticks % BLOCK
    undecided = (-1 << clock.ticks - block) & ~(-2 << last - 1 - block)
    while int64(sieve.marked) & undecided:
        marks = int64(sieve.marked) & undecided
        undecided &= marks ^ -marks  # those above the lowest mark
        place = lowest_bit(marks)
        tick = block + int64(place)
        pair = pair_of(state, tick)
        u, v, entry = pair.source, pair.target, pair.entry
        clock.ticks, sieve.source_charge[place] = tick + 1, state.charge[u]
        if energy_change(state, u, v, pair.weight) <= state.allowance[uint64(tick)]:
            warm_caches(synapses, state, tick)
            transfer(synapses, state, u, v)
            sent[uint64(clock.transfers)] = entry
            clock.transfers += 1
            if not clock.sifted:
                return
    clock.ticks = last
