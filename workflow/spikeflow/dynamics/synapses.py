"""The network as the engine's kernels read it."""

from typing import NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.vectors import WIDTH, mask_of_first

SPAN = np.dtype([("start", np.uint32), ("stop", np.uint32)], align=True)


class Synapses(NamedTuple):
    """The matrix's entries, in their places, with neurons by the engine's own numbers.

    The weights' type, int32 or int64, is that of the whole state. A vector may be read from any
    entry: the arrays are views that leave out WIDTH zeros.
    """

    span: np.ndarray  # [neuron] -> where its row is
    neighbour: np.ndarray
    weight: np.ndarray


@step
def row(synapses: Synapses, u: int) -> range:
    """The places of u's entries."""
    return range(uint64(synapses.span[u].start), uint64(synapses.span[u].stop))


@step
def degree(synapses: Synapses, u: int) -> int:
    """The number of u's entries."""
    return int64(synapses.span[u].stop) - int64(synapses.span[u].start)


@step
def vectors_of_row(synapses: Synapses, u: int) -> range:
    """The first entry of each vector in u's row."""
    return range(int64(synapses.span[u].start), int64(synapses.span[u].stop), WIDTH)


@step
def in_row(synapses: Synapses, u: int, first: int) -> int:
    """The mask of the entries from `first` on that are still u's."""
    return mask_of_first(int64(synapses.span[u].stop) - first)


@step
def prefetch_row(synapses: Synapses, u: int) -> None:
    """Start loading all of u's synapses."""
    for k in range(synapses.span[u].start, synapses.span[u].stop + 15, 16):
        prefetch(synapses.neighbour, k)
        prefetch(synapses.weight, k)


@step
def mirror_entry(synapses: Synapses, entry: int) -> int:
    """The same synapse's entry in its other neuron's row."""
    span = synapses.span[synapses.neighbour[entry]]
    low, high = int64(span.start), int64(span.stop) - 1
    while low < high:  # find the neighbour whose row holds `entry`
        middle = (low + high + 1) // 2
        if synapses.span[synapses.neighbour[middle]].start <= entry:
            low = middle
        else:
            high = middle - 1
    return low
