"""Connected components, and an order of the nodes in which close nodes come together."""

from typing import NamedTuple

import numpy as np

from spikeflow.graph.csr import Rows, entries, row_starts
from spikeflow.kernel.jit import kernel

_SPARSE_DEGREE = 16


class Components(NamedTuple):
    """Component c is `order[start[c]:start[c + 1]]`."""

    label: np.ndarray
    order: np.ndarray
    start: np.ndarray

    @property
    def sizes(self) -> np.ndarray:
        """The number of nodes in each."""
        return np.diff(self.start).astype(np.int64)


def is_sparse(rows: Rows) -> bool:
    """Whether nodes have so few neighbours that searches are likely to take many levels."""
    return len(rows.neighbour) < _SPARSE_DEGREE * (len(rows.start) - 1)


def find_components(*directions: Rows, patch: int | None = None) -> Components:
    """Components over the edges of all `directions`.

    With `patch`, runs of that many nodes in `order` are close to each other: as numbered in a dense
    graph, where everything is close, and grown as balls in a sparse one.
    """
    nodes = len(directions[0].start) - 1
    label, order = np.full(nodes, -1, np.int32), np.empty(nodes, np.uint32)
    _grow_balls(directions, np.arange(nodes, dtype=np.uint32), nodes, label, order)
    if patch and is_sparse(directions[0]):
        _grow_balls(directions, order.copy(), patch, np.full(nodes, -1, np.int32), order)
    elif patch:
        order = np.argsort(label, kind="stable").astype(np.uint32)
    return Components(label, order, row_starts(np.bincount(label)))


def reached_from(rows: Rows, sources: np.ndarray) -> np.ndarray:
    """The nodes of the sources' components, each in order of distance from its first source."""
    nodes = len(rows.start) - 1
    order = np.empty(nodes, np.uint32)
    return order[: _grow_balls((rows,), sources, nodes, np.full(nodes, -1, np.int32), order)]


@kernel
def _grow_balls(
    directions: tuple[Rows, ...], seeds: np.ndarray, patch: int, ball: np.ndarray, order: np.ndarray
) -> int:
    """Search breadth-first from each free seed, until `order` reaches a multiple of `patch`.
    Returns the number of nodes reached."""
    taken = balls = 0
    for seed in seeds:
        if ball[seed] >= 0:
            continue
        head, end = taken, (taken // patch + 1) * patch
        ball[seed], order[taken] = balls, seed
        taken += 1
        while head < taken < end:
            for rows in directions:
                for k in entries(rows.start, order[head]):
                    v = rows.neighbour[k]
                    if ball[v] < 0 and taken < end:
                        ball[v], order[taken] = balls, v
                        taken += 1
            head += 1
        balls += 1
    return taken
