"""Load what the next ticks will need, so that their cache misses overlap. It changes no result."""

import numpy as np
from numba import uint64

from spikeflow.dynamics.fixed_point import Synapses
from spikeflow.dynamics.state import DOWN, UP, State, field_of, prefetch_row
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import rare_step

BATCH = 128
_PER_LINE = 16


@rare_step
def warm_caches(synapses: Synapses, state: State, ticks: np.ndarray) -> None:
    """Guess which of at most BATCH ticks will be accepted, and load their neurons' lists."""
    stepping, found, reach = state.scratch, uint64(0), state.clock[0].reach
    for at in range(uint64(len(ticks))):
        u, v = ticks[at].source, ticks[at].target
        prefetch(state.charge, u)
        prefetch(state.charge, v)
        stepping[found], stepping[found + uint64(1)] = u, v
        change = field_of(state, u, DOWN).value + field_of(state, v, UP).value
        found += uint64(2 * (change <= reach))
    for index in range(found):
        prefetch(state.window, stepping[index])

    capacity, rows = state.near.shape[1], uint64(0)
    for index in range(found):
        u, is_target = stepping[index], np.int64(index) & 1
        near = state.window[u].near
        first = capacity * u * (near > 0)
        prefetch(state.near, first)
        prefetch(state.near_weight, first)
        if _PER_LINE < near <= capacity:
            for place in range(first + _PER_LINE, first + near, _PER_LINE):
                prefetch(state.near, place)
                prefetch(state.near_weight, place)
        stepping[rows] = u
        rows += uint64((near > capacity) | (state.charge[u] + is_target == 1))
    for index in range(rows):
        prefetch_row(synapses, stepping[index])
