"""The table of extras: pairs that became candidates after the plan was made.

Every open slot ticks like a planned candidate. A vacant slot's source is nobody.
"""

from numba import uint64

from spikeflow.dynamics.sieve import mark
from spikeflow.dynamics.state import DOWN, NO_SLOT, SLOT, State, nobody
from spikeflow.kernel.jit import step

_GROWTH = 64  # slots open by one for every so many candidates


@step
def add_extra(state: State, u: int, v: int, entry: int, weight: int) -> None:
    """List the pair, in a vacant slot if there is one. A full table ends the epoch."""
    clock, outgoing = state.clock[0], state.outgoing[u]
    outgoing.extras += 1
    clock.skippable -= state.charge[u] > 0
    slot = clock.vacant
    if slot != NO_SLOT:
        clock.vacant = state.next_in_chain[uint64(slot)]
    else:
        slot = clock.slots
        clock.slots += 1
        if clock.slots > clock.opened:
            _open_slots(state)
    if slot < len(state.next_in_chain):
        extra = state.pair[uint64(slot)]
        extra.source, extra.target, extra.entry, extra.weight = u, v, entry, weight
        mark(state, SLOT, slot)
        state.next_in_chain[uint64(slot)], outgoing.chain = outgoing.chain, slot


@step
def _open_slots(state: State) -> None:
    """Let more slots tick, many at a time, since the queued ticks must then be drawn again."""
    clock = state.clock[0]
    opened = min(clock.slots + (clock.planned + clock.slots) // _GROWTH, len(state.next_in_chain))
    for slot in range(clock.opened, opened):
        vacant = state.pair[slot]
        vacant.source, vacant.target, vacant.entry = nobody(state), 0, 0
    clock.opened, clock.sifted = opened, 0


@step
def put_to_sleep(state: State, u: int) -> None:
    """Unlist the pairs of a neuron that has just emptied, unless the plan holds some of them.

    Most such neurons stay empty for long, and their pairs would tick in vain.
    """
    clock, outgoing = state.clock[0], state.outgoing[u]
    if outgoing.planned:
        return
    state.floor[DOWN, u] = clock.never
    outgoing.extras = 0
    while outgoing.chain != NO_SLOT:
        slot = uint64(outgoing.chain)
        state.pair[slot].source = nobody(state)
        outgoing.chain = state.next_in_chain[slot]
        state.next_in_chain[slot], clock.vacant = clock.vacant, slot
