"""Load what the likely transfers will need while earlier ones are being made.

Nothing here changes a result.
"""

from numba import int64, uint64

from spikeflow.dynamics.sieve import pair_of, sieve_of
from spikeflow.dynamics.state import BLOCK, DOWN, MOST_GROUPS, UP, State, get_near, nobody
from spikeflow.dynamics.synapses import Synapses, prefetch_row
from spikeflow.dynamics.ties import near_ties
from spikeflow.kernel.instructions import lowest_bit, prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH

# In transfers ahead. What each stage loads tells the next one what to load.
_WINDOWS, _LISTS, _CHARGES, _TIES = 7, 4, 2, 1


@step
def warm_caches(synapses: Synapses, state: State, tick: int) -> None:
    """Start loading for the transfers that are likely to follow this tick's."""
    shift = uint64(tick) % uint64(BLOCK)
    following = sieve_of(state, tick + BLOCK).likely << uint64(1) << uint64(BLOCK - 1) - shift
    likely = int64(sieve_of(state, tick).likely >> shift | following)
    for u in _neurons_ahead(state, tick, likely, _WINDOWS):
        prefetch(state.window, u)
        prefetch(synapses.span, u)
        prefetch(state.near, state.near.shape[1] * int64(u))
    u, v = _neurons_ahead(state, tick, likely, _LISTS)
    _warm_list(synapses, state, u, state.charge[u] == 1)
    _warm_list(synapses, state, v, state.charge[v] == 0)
    if state.clock[0].beyond_cache:
        for u in _neurons_ahead(state, tick, likely, _CHARGES):
            _warm_charges(state, u)
        u, v = _neurons_ahead(state, tick, likely, _TIES)
        _warm_ties(state, u, state.charge[u] - 1)
        _warm_ties(state, v, state.charge[v])


@step
def _neurons_ahead(state: State, tick: int, likely: int, transfers: int) -> tuple[int, int]:
    """Those of a later tick that has a bit in `likely`. They are real ones, whatever the tick."""
    for _ in range(transfers):
        likely &= likely - 1
    pair = pair_of(state, uint64(tick) + lowest_bit(likely))
    return min(uint64(pair.source), uint64(nobody(state) - 1)), uint64(pair.target)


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
    tied = near_ties(state, u, lower)
    while tied > 0:
        x, _ = get_near(state.near, u, lowest_bit(tied))
        _warm_field(state, x, state.charge[x] - lower)
        tied &= tied - 1


@step
def _warm_field(state: State, u: int, side: int) -> None:
    prefetch(state.field[uint64(side)], u)
    prefetch(state.floor[uint64(side)], u)
