"""Guess the next transfers, and load what they will need while earlier ones are being made.

A wrong guess changes no result.
"""

from numba import int64, uint64

from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.rates import pair_of, queued
from spikeflow.dynamics.state import DOWN, MOST_GROUPS, UP, State, get_near, prefetch_row, up_field
from spikeflow.dynamics.transfer import near_ties
from spikeflow.kernel.instructions import lowest_bit, prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH

_NEURONS_IN_CACHE = 200_000  # in a larger network, even charges and fields need loading early
_PAIRS_AHEAD, _FIELDS_AHEAD = 32, 16  # ticks
# In transfers ahead. What each stage loads tells the next one what to load.
_WINDOWS, _LISTS, _CHARGES, _TIES = 7, 4, 2, 1


@step
def guess_transfers(state: State, first: int, last: int) -> None:
    """List those of these queued ticks that the present fields would accept."""
    guesses = uint64(state.clock[0].guesses)
    for tick in range(uint64(first), uint64(last)):
        prefetch(state.pair, state.queue[queued(tick + uint64(_PAIRS_AHEAD))])
        if len(state.charge) > _NEURONS_IN_CACHE:
            later = pair_of(state, min(tick + uint64(_FIELDS_AHEAD), uint64(last - 1)))
            _warm_pair(state, later.source, later.target)
        pair, guess = pair_of(state, tick), state.guess[queued(guesses)]
        guess.source, guess.target = u, v = pair.source, pair.target
        state.guesses_before[queued(tick)] = guesses
        guesses += uint64(state.field[DOWN, u] + up_field(state, v) <= 0)
    state.clock[0].guesses = guesses


@step
def warm_caches(synapses: Synapses, state: State, tick: int) -> None:
    """Start loading for the transfers that are likely to follow this tick's."""
    now, groups = state.guesses_before[queued(tick)], state.near.shape[1]
    far, close = state.guess[queued(now + _WINDOWS)], state.guess[queued(now + _LISTS)]
    for u in (far.source, far.target):
        prefetch(state.window, u)
        prefetch(state.near, groups * int64(u))
    _warm_list(synapses, state, close.source, state.charge[close.source] == 1)
    _warm_list(synapses, state, close.target, state.charge[close.target] == 0)
    if len(state.charge) > _NEURONS_IN_CACHE:
        soon, coming = state.guess[queued(now + _CHARGES)], state.guess[queued(now + _TIES)]
        _warm_charges(state, soon.source)
        _warm_charges(state, soon.target)
        _warm_ties(state, coming.source, state.charge[coming.source] - 1)
        _warm_ties(state, coming.target, state.charge[coming.target])


@step
def _warm_pair(state: State, u: int, v: int) -> None:
    prefetch(state.charge, u)
    prefetch(state.charge, v)
    prefetch(state.field[DOWN], u)
    prefetch(state.field[UP], v)
    prefetch(state.spare, v)


@step
def _warm_list(synapses: Synapses, state: State, u: int, at_zero: bool) -> None:
    near, groups = state.window[u].near, state.near.shape[1]
    prefetch(state.near, groups * int64(u) + (near > WIDTH))
    if at_zero | (near > WIDTH * groups):
        prefetch_row(synapses, u)
        prefetch(state.outgoing, u)
    elif near > 2 * WIDTH:
        for group in range(2, MOST_GROUPS):
            prefetch(state.near, groups * int64(u) + group * (group * WIDTH < near))


@step
def _warm_charges(state: State, u: int) -> None:
    _warm_field(state, u, UP)
    _warm_field(state, u, DOWN)
    for group in range(min((state.window[u].near + WIDTH - 1) // WIDTH, state.near.shape[1])):
        for lane in range(WIDTH):
            prefetch(state.charge, state.near[u, group].neighbour[lane])


@step
def _warm_ties(state: State, u: int, lower: int) -> None:
    fits = state.window[u].near <= WIDTH * state.near.shape[1]
    tied = near_ties(state, u, lower) if fits else 0
    while tied:
        x, _ = get_near(state.near, u, lowest_bit(tied))
        _warm_field(state, x, state.charge[x] - lower)
        tied &= tied - 1


@step
def _warm_field(state: State, u: int, side: int) -> None:
    prefetch(state.field[uint64(side)], u)
    prefetch(state.floor[uint64(side)], u)
