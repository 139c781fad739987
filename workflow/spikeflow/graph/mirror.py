"""Between a symmetric matrix and its upper triangle, which lists each synapse once."""

from collections.abc import Callable

import numpy as np
from numba import uint64

from spikeflow.graph.csr import Rows, entries, row_starts
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.threads import map_rows, parallel_map, row_blocks, thread_count

_MOST_BLOCKS = 8  # each block keeps a cursor for every row


class Mirror:
    """Pairs each entry (u, v) of an upper triangle with (u, v) and (v, u) in the full matrix."""

    def __init__(self, upper: Rows, threads: int | None = None) -> None:
        self.upper, self._threads = upper, threads
        self._blocks = row_blocks(upper.start, min(thread_count(threads), _MOST_BLOCKS))
        lower = np.zeros((len(self._blocks) + 1, len(upper.start) - 1), np.uint32)
        parallel_map(
            lambda b: _count_columns(*self._blocks[b], upper, lower[b + 1]),
            range(len(self._blocks)),
            threads,
        )
        for block in range(len(self._blocks)):
            lower[block + 1] += lower[block]
        self.start = row_starts(lower[-1] + np.diff(upper.start))
        # Where each block begins to write in each row: rows come out sorted with no sorting.
        self._cursors = lower[:-1] + self.start[:-1]

    def rows(self) -> Rows:
        """The rows of the full matrix."""
        full = Rows(self.start, np.empty(self.start[-1], np.uint32))
        self._each_block(_spread_neighbours, full.neighbour)
        return full

    def spread(self, forward: np.ndarray, backward: np.ndarray | None = None) -> np.ndarray:
        """The values of the full matrix. `backward` goes below the diagonal."""
        full = np.empty(self.start[-1], forward.dtype)
        above, below = (
            np.require(a, None, ["C", "W"])
            for a in (forward, backward if backward is not None else forward)
        )
        self._each_block(_spread_values, above, below, full)
        return full

    def gather(self, full: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The inverse of `spread`."""
        forward, backward = np.empty((2, len(self.upper.neighbour)), full.dtype)
        self._each_block(_gather_values, forward, backward, full)
        return forward, backward

    def _each_block(self, block_kernel: Callable[..., None], *arrays: np.ndarray) -> None:
        parallel_map(
            lambda b: block_kernel(
                *self._blocks[b], self.upper, self.start, self._cursors[b].copy(), *arrays
            ),
            range(len(self._blocks)),
            self._threads,
        )


def select(rows: Rows, keep: np.ndarray, threads: int | None = None) -> Rows:
    """The entries where `keep` is true."""
    lengths = np.empty(len(rows.start) - 1, np.uint32)
    map_rows(_count_kept, rows.start, keep, lengths, threads=threads)
    start = row_starts(lengths)
    kept = Rows(start, np.empty(start[-1], np.uint32))
    map_rows(_copy_kept, *rows, keep, kept, threads=threads)
    return kept


def mirror_of(rows: Rows, threads: int | None = None) -> Mirror:
    """The mirror whose full matrix has these symmetric rows."""
    above = np.empty(len(rows.neighbour), bool)
    map_rows(_mark_above, *rows, above, threads=threads)
    return Mirror(select(rows, above, threads), threads)


@kernel
def _mark_above(
    first: int, last: int, start: np.ndarray, neighbour: np.ndarray, above: np.ndarray
) -> None:
    for u in range(first, last):
        for k in entries(start, u):
            above[k] = neighbour[k] > u


@kernel
def _count_kept(
    first: int, last: int, start: np.ndarray, keep: np.ndarray, lengths: np.ndarray
) -> None:
    for u in range(first, last):
        kept = 0
        for k in entries(start, u):
            kept += keep[k]
        lengths[u] = kept


@kernel
def _copy_kept(
    first: int, last: int, start: np.ndarray, neighbour: np.ndarray, keep: np.ndarray, kept: Rows
) -> None:
    """NumPy's indexing would branch on each entry."""
    k, place = uint64(start[first]), uint64(kept.start[first])
    while place < kept.start[last]:
        kept.neighbour[place] = neighbour[k]
        k, place = k + uint64(1), place + uint64(keep[k])


@kernel
def _count_columns(first: int, last: int, upper: Rows, counts: np.ndarray) -> None:
    for k in range(uint64(upper.start[first]), uint64(upper.start[last])):
        counts[upper.neighbour[k]] += 1


@kernel
def _spread_neighbours(
    first: int, last: int, upper: Rows, start: np.ndarray, cursor: np.ndarray, full: np.ndarray
) -> None:
    for u in range(first, last):
        shift = uint64(start[u + 1] - upper.start[u + 1])
        for k in entries(upper.start, u):
            v = upper.neighbour[k]
            full[k + shift], full[cursor[v]] = v, u
            cursor[v] += 1


@kernel
def _spread_values(
    first: int,
    last: int,
    upper: Rows,
    start: np.ndarray,
    cursor: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    full: np.ndarray,
) -> None:
    for u in range(first, last):
        shift = uint64(start[u + 1] - upper.start[u + 1])
        for k in entries(upper.start, u):
            v = upper.neighbour[k]
            full[k + shift], full[cursor[v]] = forward[k], backward[k]
            cursor[v] += 1


@kernel
def _gather_values(
    first: int,
    last: int,
    upper: Rows,
    start: np.ndarray,
    cursor: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
    full: np.ndarray,
) -> None:
    for u in range(first, last):
        shift = uint64(start[u + 1] - upper.start[u + 1])
        for k in entries(upper.start, u):
            v = upper.neighbour[k]
            forward[k], backward[k] = full[k + shift], full[cursor[v]]
            cursor[v] += 1
