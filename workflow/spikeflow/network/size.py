"""Refuse points that would get too many synapses, before any is drawn.

No formula knows how given points clump, so the tree is asked for the degree of a sample of them.
"""

import numpy as np
from numba import int64

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_SYNAPSES
from spikeflow.basics.shapes import Law
from spikeflow.basics.streams import SIZE_ESTIMATE
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.random import below, bits, stream_keys
from spikeflow.network.tree import Tree, cell_size, next_cell, squared_distance, squared_distances
from spikeflow.network.wiring import synapse_probability

_FEW_POINTS = 4096  # even if all are joined, they are too few to matter
_LEAST_SAMPLE = 256
_MOST_LEAVES_APART = 64  # a clump that slips between two sampled leaves is small
_FEW_NEIGHBOURS = 1.0  # a cell is opened if its bounds differ by more, and by a factor of two


def check_wiring(tree: Tree, law: Law, bytes_per_synapse: int) -> None:
    """Raise if the synapses would pass the limit, or the memory that the system grants."""
    if len(tree.points) <= _FEW_POINTS:
        return
    synapses = expected_synapses(tree, law)
    if synapses > MAX_SYNAPSES:
        problem = f"the limit is {MAX_SYNAPSES:,}"
    elif not _can_allocate(needed := int(synapses * bytes_per_synapse)):
        problem = f"they need over {needed / 1e9:.1f} GB of memory, which is not available"
    else:
        return
    raise InputError(
        f"these {len(tree.points):,} neurons would have about {synapses:.2g} synapses at "
        f"{law}; {problem}. All pairs within distance 1 are joined, so spread the neurons "
        "out, or use fewer of them or a lower " + ("decay_length" if law.decay_length else "alpha")
    )


def expected_synapses(tree: Tree, law: Law) -> float:
    """An estimate of the sum of Eq. 1 over all pairs, from leaves spread evenly over the tree."""
    leaves = len(tree.span) // 2
    apart = min(max(leaves // _LEAST_SAMPLE, 1), _MOST_LEAVES_APART)
    sample = np.arange(leaves + apart // 2, 2 * leaves, apart)
    return len(tree.points) * _mean_degree(tree, sample, law, stream_keys(0, SIZE_ESTIMATE)[0]) / 2


def _can_allocate(size: int) -> bool:
    """The memory is never written to, so asking for it costs nothing."""
    try:
        np.empty(size, np.uint8)
    except MemoryError:
        return False
    return True


@kernel
def _mean_degree(tree: Tree, leaves: np.ndarray, law: Law, key: int) -> float:
    """Of one random point in each leaf. A random point of each cell stands for all of the cell."""
    total = 0.0
    for leaf in leaves:
        leaf_key, cell = bits(key, leaf), 1
        u = tree.span[leaf, 0] + int64(below(leaf_key, 0, cell_size(tree, leaf)))
        while cell:
            nearest, farthest = squared_distances(tree, leaf, cell)
            size = cell_size(tree, cell)
            most = size * synapse_probability(nearest, law)
            least = size * synapse_probability(farthest, law)
            if 2 * cell < len(tree.span) and most - least > max(least, _FEW_NEIGHBOURS):
                cell *= 2
                continue
            v = tree.span[cell, 0] + int64(below(leaf_key, cell, size))
            total += (u != v) * size * synapse_probability(squared_distance(tree, u, v), law)
            cell = next_cell(cell)
    return total / len(leaves)
