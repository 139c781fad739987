"""Count triangles where a node's neighbours have close numbers.

Rows are packed into 64-bit words, so one AND and one popcount compare several neighbours at once.
Each edge is handled by its end with the longer row, so hubs cost little.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from spikeflow.graph.csr import Rows, entries, rank, row_starts
from spikeflow.kernel.instructions import popcount, prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.threads import map_rows, sum_over_rows

_ROWS_AHEAD = 4


class _Packed(NamedTuple):
    """A row's nonzero words: bit b of `bits[k]` stands for node 64 · `word[k]` + b."""

    start: np.ndarray
    word: np.ndarray
    bits: np.ndarray


def words_in_rows(rows: Rows, threads: int | None) -> np.ndarray:
    """The length of each row, once packed."""
    lengths = np.empty(len(rows.start) - 1, np.uint32)
    map_rows(_count_words, *rows, lengths, threads=threads)
    return lengths


def packed_triangles(rows: Rows, words: np.ndarray, threads: int | None) -> np.ndarray:
    """The triangles at each node, given `words_in_rows`."""
    nodes, start = len(words), row_starts(words)
    packed = _Packed(start, np.empty(start[-1], np.uint32), np.empty(start[-1], np.uint64))
    map_rows(_pack, *rows, packed, threads=threads)

    def room() -> tuple[np.ndarray, np.ndarray]:
        return np.zeros(nodes // 64 + 1, np.uint64), np.empty(nodes + _ROWS_AHEAD, np.uint32)

    return sum_over_rows(_count_shared, *rows, packed, room=room, threads=threads) // 2


@kernel
def _count_words(
    first: int, last: int, start: np.ndarray, neighbour: np.ndarray, lengths: np.ndarray
) -> None:
    for u in range(first, last):
        words = np.int64(start[u + 1] > start[u])
        for k in range(uint64(start[u]) + uint64(1), uint64(start[u + 1])):
            words += neighbour[k] >> 6 != neighbour[k - uint64(1)] >> 6
        lengths[u] = words


@kernel
def _pack(first: int, last: int, start: np.ndarray, neighbour: np.ndarray, packed: _Packed) -> None:
    for u in range(first, last):
        after, word, bits = uint64(packed.start[u]), uint64(2**32), uint64(0)
        for k in entries(start, u):
            v = uint64(neighbour[k])
            is_new = uint64(v >> uint64(6) != word)
            after, word = after + is_new, v >> uint64(6)
            bits = bits & (is_new - uint64(1)) | uint64(1) << (v & uint64(63))
            packed.word[after - uint64(1)], packed.bits[after - uint64(1)] = word, bits


@kernel
def _count_shared(
    first: int,
    last: int,
    start: np.ndarray,
    neighbour: np.ndarray,
    packed: _Packed,
    twice: np.ndarray,
    dense: np.ndarray,
    shorter: np.ndarray,
) -> None:
    """Add each edge's common neighbours to both its ends, which counts their triangles twice."""
    for u in range(first, last):
        found = uint64(0)
        for k in entries(start, u):
            shorter[found] = neighbour[k]
            found += uint64(rank(packed.start, neighbour[k]) < rank(packed.start, u))
        for k in entries(packed.start, u):
            dense[packed.word[k]] = packed.bits[k]
        for index in range(found):
            if index + uint64(_ROWS_AHEAD) < found:
                _prefetch_row(packed, shorter[index + uint64(_ROWS_AHEAD)])
            v, shared = shorter[index], 0
            for k in entries(packed.start, v):
                shared += popcount(dense[packed.word[k]] & packed.bits[k])
            twice[u] += shared
            twice[v] += shared
        for k in entries(packed.start, u):
            dense[packed.word[k]] = 0


@step
def _prefetch_row(packed: _Packed, u: int) -> None:
    first = packed.start[u]
    for line in range(4):
        prefetch(packed.word, first + 16 * line)
        prefetch(packed.bits, first + 16 * line)
        prefetch(packed.bits, first + 16 * line + 8)
