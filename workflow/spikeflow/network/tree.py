"""A k-d tree whose cells are ranges of consecutive points, which gives a space-filling order."""

from functools import partial
from typing import NamedTuple

import numpy as np

from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.threads import Team

LEAF_SIZE = 16
_TASKS_PER_LEVEL = 8


class Tree(NamedTuple):
    """Cell 1 is the root, and cell c has children 2c and 2c + 1. The second half are leaves."""

    points: np.ndarray  # in tree order
    order: np.ndarray  # the original number of each point
    span: np.ndarray  # [cell] -> first point, one past the last
    box: np.ndarray  # [cell] -> lowest corner, highest corner


def build_tree(points: np.ndarray, threads: int | None) -> Tree:
    """Halve the points along their widest axis until at most LEAF_SIZE are left."""
    cells = 2 << (max(len(points) - 1, 0) // LEAF_SIZE).bit_length()
    tree = Tree(
        np.array(points, np.float64, order="C"),
        np.arange(len(points)),
        np.zeros((cells, 2), np.int64),
        np.zeros((cells, 2, 3)),
    )
    tree.span[1, 1] = len(points)
    with Team(threads) as team:
        for first in (1 << level for level in range(cells.bit_length() - 1)):
            width = max(first // _TASKS_PER_LEVEL, 1)
            team.run(
                [
                    partial(_split_cells, tree, cell, cell + width)
                    for cell in range(first, 2 * first, width)
                ]
            )
    return tree


@step
def cell_size(tree: Tree, cell: int) -> int:
    """The number of its points."""
    return tree.span[cell, 1] - tree.span[cell, 0]


@step
def next_cell(cell: int) -> int:
    """The cell that follows this one and its descendants in a walk of the tree, or 0 at the end."""
    while cell & 1:
        cell >>= 1
    return cell + (cell > 0)


@step
def squared_distance(tree: Tree, u: int, v: int) -> float:
    """Between two points."""
    squared = 0.0
    for axis in range(3):
        squared += (tree.points[u, axis] - tree.points[v, axis]) ** 2
    return squared


@step
def squared_distances(tree: Tree, a: int, b: int) -> tuple[float, float]:
    """The least and the greatest squared distance between two cells."""
    nearest = farthest = 0.0
    for axis in range(3):
        left = tree.box[a, 0, axis] - tree.box[b, 1, axis]
        right = tree.box[b, 0, axis] - tree.box[a, 1, axis]
        nearest += max(left, right, 0.0) ** 2
        farthest += min(left, right) ** 2
    return nearest, farthest


@kernel
def _split_cells(tree: Tree, first_cell: int, last_cell: int) -> None:
    for cell in range(first_cell, last_cell):
        first, last = tree.span[cell, 0], tree.span[cell, 1]
        widest, widest_extent = 0, -1.0
        for axis in range(3):
            low, high = np.inf, -np.inf
            for i in range(first, last):
                low, high = min(low, tree.points[i, axis]), max(high, tree.points[i, axis])
            tree.box[cell, 0, axis], tree.box[cell, 1, axis] = low, high
            if high - low > widest_extent:
                widest, widest_extent = axis, high - low
        if 2 * cell < len(tree.span):
            middle = (first + last) // 2
            _partition(tree, widest, first, last - 1, middle)
            tree.span[2 * cell, 0], tree.span[2 * cell, 1] = first, middle
            tree.span[2 * cell + 1, 0], tree.span[2 * cell + 1, 1] = middle, last


@step
def _partition(tree: Tree, axis: int, low: int, high: int, middle: int) -> None:
    """Hoare's selection. NumPy's would order the points differently on different CPUs."""
    points, order = tree.points, tree.order
    while low < high:
        pivot, i, j = points[middle, axis], low, high
        while i <= j:
            while points[i, axis] < pivot:
                i += 1
            while points[j, axis] > pivot:
                j -= 1
            if i <= j:
                for a in range(3):
                    points[i, a], points[j, a] = points[j, a], points[i, a]
                order[i], order[j] = order[j], order[i]
                i, j = i + 1, j - 1
        if j < middle:
            low = i
        if middle < i:
            high = j
