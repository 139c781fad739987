"""The Metropolis chain itself: decide the ticks one after another, on the current state."""

import numpy as np
from numba import int64, uint64

from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.lookahead import guess_transfers, warm_caches
from spikeflow.dynamics.rates import pair_of, queue_ticks
from spikeflow.dynamics.state import QUEUE, REVERSED, State, energy_change, has_move_below
from spikeflow.dynamics.transfer import transfer
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.random import exponential

BATCH = QUEUE // 4
EPOCH_OVER, AT_LIMIT, PAUSED = range(3)


@step
def accepts(state: State, change: int, tick: int) -> bool:
    """True with probability min(1, exp(-β ΔE))."""
    clock = state.clock[0]
    if change > clock.reach:
        return False
    return change <= 0 or clock.beta * change <= exponential(clock.heat_key, tick)


@kernel
def commit(
    synapses: Synapses, state: State, waits: np.ndarray, sent: np.ndarray, limit: int, patience: int
) -> int:
    """Run to the epoch's end, to iteration `limit` or for `patience` batches, and say which.

    Each transfer's entry is logged in `sent`. Stopping uses no random number, so calling again
    goes on along the same trajectory.
    """
    clock = state.clock[0]
    for _ in range(patience):
        if clock.ticks == len(waits) or clock.slots > len(state.next_in_chain):
            return EPOCH_OVER
        is_tested = clock.test_every and clock.ticks % clock.test_every == 0
        if is_tested and not has_move_below(synapses, state, 0):
            return EPOCH_OVER
        batch = clock.ticks - clock.ticks % BATCH
        for first in range(max(clock.queued, batch), batch + 2 * BATCH, BATCH):
            queue_ticks(state, first, first + BATCH)
            guess_transfers(state, first, min(first + BATCH, len(waits)))
        clock.queued = batch + 2 * BATCH
        if not _decide(synapses, state, waits[: batch + BATCH], sent, limit):
            return AT_LIMIT
    return PAUSED


@step
def _decide(
    synapses: Synapses, state: State, waits: np.ndarray, sent: np.ndarray, limit: int
) -> bool:
    """Decide ticks while they have waits and the queue holds. Returns False at the limit."""
    clock = state.clock[0]
    tick, iterations = uint64(clock.ticks), clock.iterations
    while tick < uint64(len(waits)):
        skipped = int(waits[tick] * clock.skip_scale)
        if iterations + skipped >= limit:
            clock.ticks, clock.iterations = tick, iterations
            return False
        pair = pair_of(state, tick)
        u, v, entry = pair.source, pair.target, pair.entry
        iterations += skipped + (state.charge[u] > 0)  # the model draws no empty source
        tick += uint64(1)
        if accepts(state, energy_change(synapses, state, u, v, entry), tick):
            warm_caches(synapses, state, tick)
            transfer(synapses, state, u, v)
            sent[uint64(clock.transfers)] = entry
            clock.transfers += 1
            if not clock.queued:
                break
    clock.ticks, clock.iterations = tick, iterations
    return True


@kernel
def tally(synapses: Synapses, sent: np.ndarray, flow: np.ndarray) -> None:
    """Add logged transfers to the flow."""
    for entry in sent:
        flow[entry if entry < REVERSED else _mirror_entry(synapses, entry - REVERSED)] += 1


@step
def _mirror_entry(synapses: Synapses, entry: int) -> int:
    """The same synapse's entry in its other neuron's row."""
    u = synapses.neighbour[entry]
    low, high = int64(synapses.start[u]), int64(synapses.start[u + 1]) - 1
    while low < high:  # find the neighbour of u whose row holds `entry`
        middle = (low + high + 1) // 2
        if synapses.start[synapses.neighbour[middle]] <= entry:
            low = middle
        else:
            high = middle - 1
    return low
