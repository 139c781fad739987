"""Guess the next transfers, and load what they will need while earlier ones are being made.

A wrong guess changes no result.
"""

from numba import int64, uint64

from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.rates import pair_of, queued
from spikeflow.dynamics.state import DOWN, MOST_GROUPS, State, prefetch_row, up_field
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH

_TICKS_AHEAD = 32
_FAR, _CLOSE = 6, 3  # transfers ahead: a window must arrive before it can say what else to load


@step
def guess_transfers(state: State, first: int, last: int) -> None:
    """List those of these queued ticks that the present fields would accept."""
    guesses = uint64(state.clock[0].guesses)
    for tick in range(uint64(first), uint64(last)):
        prefetch(state.pair, state.queue[queued(tick + uint64(_TICKS_AHEAD))])
        pair, guess = pair_of(state, tick), state.guess[queued(guesses)]
        guess.source, guess.target = u, v = pair.source, pair.target
        state.guesses_before[queued(tick)] = guesses
        guesses += uint64(state.field[DOWN, u] + up_field(state, v) <= 0)
    state.clock[0].guesses = guesses


@step
def warm_caches(synapses: Synapses, state: State, tick: int) -> None:
    """Start loading for the transfers that are likely to follow this tick's."""
    now, groups = state.guesses_before[queued(tick)], state.near.shape[1]
    far, close = state.guess[queued(now + _FAR)], state.guess[queued(now + _CLOSE)]
    for u in (far.source, far.target):
        prefetch(state.window, u)
        prefetch(state.near, groups * int64(u))
    _warm_rest(synapses, state, close.source, state.charge[close.source] == 1)
    _warm_rest(synapses, state, close.target, state.charge[close.target] == 0)


@step
def _warm_rest(synapses: Synapses, state: State, u: int, at_zero: bool) -> None:
    near, groups = state.window[u].near, state.near.shape[1]
    prefetch(state.near, groups * int64(u) + (near > WIDTH))
    if at_zero | (near > WIDTH * groups):
        prefetch_row(synapses, u)
        prefetch(state.outgoing, u)
    elif near > 2 * WIDTH:
        for group in range(2, MOST_GROUPS):
            prefetch(state.near, groups * int64(u) + group * (group * WIDTH < near))
