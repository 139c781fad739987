"""The table of extras: pairs that became candidates after the plan was made.

Every slot in use ticks like a planned candidate. A vacant slot's ticks do nothing.
"""

from spikeflow.dynamics.state import DOWN, NO_SLOT, State, field_of
from spikeflow.kernel.jit import step

VACANT = 2**32 - 1  # as a slot's entry


@step
def add_extra(state: State, u: int, v: int, entry: int) -> None:
    """List the pair, in a vacant slot if there is one. A full table ends the epoch."""
    clock, outgoing = state.clock[0], state.outgoing[u]
    outgoing.extras += 1
    clock.skippable -= state.charge[u] > 0
    slot = clock.vacant
    if slot != NO_SLOT:
        clock.vacant = state.next_in_chain[slot]
    else:
        slot = clock.slots
        clock.slots += 1
    if slot < len(state.extra):
        extra = state.extra[slot]
        extra.source, extra.target, extra.entry = u, v, entry
        state.next_in_chain[slot], outgoing.chain = outgoing.chain, slot


@step
def put_to_sleep(state: State, u: int) -> None:
    """Unlist the pairs of a neuron that has just emptied, unless the plan holds some of them.

    Most such neurons stay empty for long, and their pairs would tick in vain.
    """
    clock, outgoing = state.clock[0], state.outgoing[u]
    if outgoing.planned:
        return
    field_of(state, u, DOWN).floor = clock.never
    outgoing.extras = 0
    while outgoing.chain != NO_SLOT:
        slot = outgoing.chain
        state.extra[slot].entry = VACANT
        outgoing.chain = state.next_in_chain[slot]
        state.next_in_chain[slot], clock.vacant = clock.vacant, slot
