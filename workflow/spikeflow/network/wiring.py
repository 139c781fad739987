"""Draw the synapses of Eq. 1 exactly, in time linear in their number.

Between two cells of the tree the probability has an upper bound. Geometric jumps visit each pair
with that probability, and a visited pair is kept with the ratio of its own probability to the
bound (Bringmann, Keusch and Lengler). No distance is cut off.
"""

import math

import numpy as np
from numba import uint64

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_SYNAPSES
from spikeflow.basics.shapes import Law
from spikeflow.basics.streams import WIRING
from spikeflow.graph.csr import Rows, row_starts
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.random import bits, exponential, stream_keys, uniform
from spikeflow.kernel.threads import parallel_map
from spikeflow.network.tree import Tree, cell_size, next_cell, squared_distance, squared_distances

_LEAVES_PER_TASK = 64
_ROOM_PER_TASK = 1 << 17  # synapses; doubled as often as needed
_WASTED_VISITS = 6.0  # opening a cell costs about as much as visiting this many pairs
_TRY_ALL_ABOVE = 0.5  # at such a bound, jumping saves nothing


@step
def synapse_probability(squared: float, law: Law) -> float:
    """Eq. 1, given d²: 1 below distance 1, else d^alpha (and never above 1). Or its exponential
    variant. Neither rises with distance, which is all that the bounds need."""
    if squared <= 1:
        return 1.0
    if law.decay_length > 0:
        return math.exp((1 - math.sqrt(squared)) / law.decay_length)
    return math.exp(0.5 * law.alpha * math.log(squared)) if law.alpha < 0 else 1.0


def draw_synapses(tree: Tree, law: Law, seed: int, threads: int | None) -> Rows:
    """The upper triangle of the network, with neurons in tree order."""
    key = stream_keys(seed, WIRING)[0]
    cells = len(tree.span)
    lengths = np.zeros(len(tree.points), np.uint32)
    total = 0

    def draw(first: int) -> np.ndarray:
        nonlocal total
        last, room = min(first + _LEAVES_PER_TASK, cells), _ROOM_PER_TASK
        while True:
            pairs = np.empty((room, 2), np.uint32)
            found = _draw_pairs(tree, first, last, law, key, pairs)
            if found >= 0:
                break
            room *= 2
        total += found
        if total > MAX_SYNAPSES:
            raise InputError(f"these neurons have more than the limit of {MAX_SYNAPSES:,} synapses")
        rows = slice(tree.span[first, 0], tree.span[last - 1, 1])
        targets = np.empty(found, np.uint32)
        _group_by_source(pairs[:found], rows.start, lengths[rows], targets)
        return targets

    blocks = parallel_map(draw, range(cells // 2, cells, _LEAVES_PER_TASK), threads)
    return Rows(row_starts(lengths), np.concatenate(blocks))


@kernel
def _draw_pairs(
    tree: Tree, first_leaf: int, last_leaf: int, law: Law, key: int, pairs: np.ndarray
) -> int:
    """Join each leaf to all later points, walking the tree in order. -1 if `pairs` is too short."""
    found = 0
    for leaf in range(first_leaf, last_leaf):
        leaf_key, cell = bits(key, leaf), 1
        while cell and found >= 0:
            if tree.span[cell, 1] > tree.span[leaf, 0]:
                nearest, farthest = squared_distances(tree, leaf, cell)
                bound = synapse_probability(nearest, law)
                least = synapse_probability(farthest, law)
                wasted = (bound - least) * cell_size(tree, leaf) * cell_size(tree, cell)
                if 2 * cell < len(tree.span) and wasted > 2 * _WASTED_VISITS:
                    cell *= 2
                    continue
                cell_key = bits(leaf_key, cell)
                found = _join(tree, leaf, cell, law, bound, cell_key, pairs, found)
            cell = next_cell(cell)
    return found


@step
def _join(
    tree: Tree,
    leaf: int,
    cell: int,
    law: Law,
    bound: float,
    key: int,
    pairs: np.ndarray,
    found: int,
) -> int:
    """Draw the synapses u < v with u in the leaf and v in the cell."""
    if bound == 0:
        return found
    bound = 1.0 if bound > _TRY_ALL_ABOVE else bound
    mean_jump = -1 / math.log1p(-bound)
    width, count = cell_size(tree, leaf), cell_size(tree, leaf) * cell_size(tree, cell)
    pair, draw = -1, 0
    while True:
        jump = exponential(key, draw) * mean_jump if bound < 1 else 0.0
        if not jump < count - pair - 1:
            return found
        pair += 1 + int(jump)
        level = uniform(key, draw + 1) * bound
        draw += 2
        u = uint64(tree.span[leaf, 0]) + uint64(pair) % uint64(width)
        v = uint64(tree.span[cell, 0]) + uint64(pair) // uint64(width)
        if found == len(pairs):
            return -1
        pairs[found, 0], pairs[found, 1] = u, v
        found += (u < v) & (level <= synapse_probability(squared_distance(tree, u, v), law))


@kernel
def _group_by_source(
    pairs: np.ndarray, first_row: int, lengths: np.ndarray, targets: np.ndarray
) -> None:
    """A stable counting sort. Each source met its targets in ascending order."""
    for k in range(len(pairs)):
        lengths[pairs[k, 0] - first_row] += 1
    total = 0
    for row in range(len(lengths)):
        lengths[row], total = total, total + lengths[row]
    for k in range(len(pairs)):
        row = pairs[k, 0] - first_row
        targets[lengths[row]] = pairs[k, 1]
        lengths[row] += 1
    for row in range(len(lengths) - 1, 0, -1):
        lengths[row] -= lengths[row - 1]
