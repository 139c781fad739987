"""The Metropolis chain itself: decide the ticks one after another, on the current state."""

import numpy as np
from numba import int64, uint64

from spikeflow.dynamics.extras import VACANT
from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.lookahead import BATCH, warm_caches
from spikeflow.dynamics.rates import next_exponential, schedule_extra, update_rates, update_skips
from spikeflow.dynamics.state import DOWN, REVERSED, UP, State, energy_change, field_of
from spikeflow.dynamics.transfer import transfer
from spikeflow.kernel.jit import kernel, step

EPOCH_OVER, AT_LIMIT, PAUSED = range(3)


@step
def accepts(state: State, change: int) -> bool:
    """True with probability min(1, exp(-β ΔE))."""
    clock = state.clock[0]
    if change <= 0 or change > clock.reach:
        return change <= 0
    return clock.beta * change <= next_exponential(state)


@kernel
def commit(
    synapses: Synapses,
    state: State,
    ticks: np.ndarray,
    waits: np.ndarray,
    sent: np.ndarray,
    limit: int,
    patience: int,
) -> int:
    """Run to the epoch's end, to iteration `limit` or for `patience` rounds, and say which.

    Each transfer's entry is logged in `sent`. Stopping uses no random number, so calling again
    goes on along the same trajectory.
    """
    clock = state.clock[0]
    warm = clock.ticks
    for _ in range(patience):
        if (
            clock.ticks == len(ticks)
            or clock.transfers == len(sent)
            or clock.slots > len(state.extra)
        ):
            return EPOCH_OVER
        if clock.ticks >= warm:
            warm = min(clock.ticks + BATCH, len(ticks))
            warm_caches(synapses, state, ticks[clock.ticks : warm])
        _pass_rejections(state, ticks, waits, min(warm - 1, clock.ticks + clock.until_extra), limit)

        is_extra = clock.until_extra == 0
        pair = state.extra[uint64(clock.next_slot)] if is_extra else ticks[uint64(clock.ticks)]
        wait = clock.extra_wait if is_extra else waits[uint64(clock.ticks)]
        skipped = int(wait * clock.skip_scale)
        if clock.iterations + skipped >= limit:
            return AT_LIMIT
        clock.iterations += skipped
        clock.ticks += not is_extra
        clock.until_extra -= 1

        slots, skippable = clock.slots, clock.skippable
        _iterate(synapses, state, pair.source, pair.target, pair.entry, sent)
        if clock.slots != slots:
            update_rates(state)
        elif clock.skippable != skippable:
            update_skips(state)
        if clock.until_extra < 0:
            schedule_extra(state)
    return PAUSED


@step
def _iterate(
    synapses: Synapses, state: State, u: int, v: int, entry: int, sent: np.ndarray
) -> None:
    """One iteration of the model, unless the pair is not one that the model draws."""
    clock = state.clock[0]
    if entry == VACANT or state.charge[u] == 0:
        return
    clock.iterations += 1
    if accepts(state, energy_change(synapses, state, u, v, entry % REVERSED)):
        transfer(synapses, state, u, v)
        sent[uint64(clock.transfers)] = entry
        clock.transfers += 1


@step
def _pass_rejections(
    state: State, ticks: np.ndarray, waits: np.ndarray, end: int, limit: int
) -> None:
    """Count the planned ticks that are plainly rejected, up to the first that may not be."""
    clock = state.clock[0]
    at, iterations = uint64(clock.ticks), clock.iterations
    while at < uint64(end):
        u, v = ticks[at].source, ticks[at].target
        after = iterations + int(waits[at] * clock.skip_scale) + (state.charge[u] > 0)
        change = field_of(state, u, DOWN).value + field_of(state, v, UP).value
        if change <= clock.reach or state.charge[u] == state.charge[v] + 1 or after >= limit:
            break
        at, iterations = at + uint64(1), after
    passed = int64(at) - clock.ticks
    clock.iterations = iterations
    clock.ticks += passed
    clock.until_extra -= passed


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
