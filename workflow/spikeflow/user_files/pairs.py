"""Gather a listing into pairs of nodes, each with its weight in the two directions."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.graph.pairs import pair_key, pair_keys
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.threads import parallel_map
from spikeflow.user_files.listing import Entries, Listing, matrix_place
from spikeflow.user_files.options import Reading

_CELLS_PER_BLOCK = 1 << 21
_ROUNDING = 1e-3  # of a weight, or of the mean weight if that is more: four printed digits
_ROUNDING_OF_COUNTS = 1e-6


class Block(NamedTuple):
    """Sorted `pair_keys`. Forward is from the lower node to the higher, and 0 is no connection."""

    keys: np.ndarray
    forward: np.ndarray
    backward: np.ndarray


class Pairs(NamedTuple):
    """A dense matrix comes in blocks, made anew for each pass, so that it is never copied whole."""

    blocks: Callable[[], Iterable[Block]]
    weighted: bool = True  # if not, the blocks hold True and False
    repeats_agree: bool = False  # in a list, all rows of a pair have one weight, in any direction


def pairs_of(listing: Listing, reading: Reading) -> Pairs:
    """Self-loops are dropped, and rows of one ordered pair become one."""
    entries = listing.entries
    if isinstance(entries, Entries):
        return _listed_pairs(entries, listing, reading)
    _note_gaps(entries, reading)
    if entries.size <= _CELLS_PER_BLOCK:
        blocks = list(_matrix_blocks(entries))
        return Pairs(lambda: blocks)
    return Pairs(lambda: _matrix_blocks(entries))


def agree(one: np.ndarray, other: np.ndarray) -> bool:
    """Whether the weights differ by no more than rounding. Whole numbers are not rounded."""
    differs = one != other
    if one.dtype == bool or not differs.any():
        return not differs.any()
    typical = np.abs(one).mean()
    for some in (slice(1000), differs):  # a directed file shows at once
        a, b = one[some], other[some]
        size = np.maximum(np.abs(a), np.abs(b))
        whole = (a == np.floor(a)) & (b == np.floor(b))
        room = np.where(whole, _ROUNDING_OF_COUNTS * size, _ROUNDING * np.maximum(size, typical))
        if (np.abs(a - b) > room).any():
            return False
    return True


def _listed_pairs(entries: Entries, listing: Listing, reading: Reading) -> Pairs:
    """Fresh memory is much of a large file's time, so arrays are changed in place."""
    u, v, weight, place = entries
    if weight is not None:
        for k in np.flatnonzero(~np.isfinite(weight) & (u != v))[:1]:
            raise InputError(
                f"{place(k)}: the weight is missing, NaN or infinite; "
                "give a number, or 0 for no edge"
            )
    arcs = np.empty(len(u), np.int64)
    ends = (np.require(end, np.int32, ["C", "W"]) for end in (u, v))
    loops = _write_arcs(*ends, listing.directed is not False, arcs)
    reading.count(loops, "dropped {} self-loop(s)")
    if weight is None:
        arcs.sort()
    else:
        weight = _sort(arcs, weight, len(listing.labels), reading.threads)[loops:]
    arcs = arcs[loops:]
    is_later = np.zeros(len(arcs), bool)
    _mark_later_rows(arcs, is_later)
    later = np.flatnonzero(is_later)
    repeats_agree = weight is None or agree(weight[later - 1], weight[later])
    repeats = later[arcs[later] == arcs[later - 1]]
    adds = weight is not None and bool(listing.rows_add or reading.directed or not repeats_agree)
    reading.count(len(repeats), f"{'added' if adds else 'merged'} {{}} repeated row(s)")
    if weight is not None and len(repeats):
        _merge(arcs, weight, repeats, adds)
    block = _both_directions(arcs, np.ones(len(arcs), bool) if weight is None else weight)
    return Pairs(lambda: [block], weight is not None, repeats_agree and listing.kind != "matrix")


@kernel
def _write_arcs(u: np.ndarray, v: np.ndarray, has_directions: bool, arcs: np.ndarray) -> int:
    """An arc is a pair's key, and then a bit for its direction. Returns the number of loops,
    whose arc is 0."""
    loops = 0
    for k in range(len(arcs)):
        arcs[k] = (pair_key(u[k], v[k]) << 1 | (has_directions & (u[k] > v[k]))) * (u[k] != v[k])
        loops += u[k] == v[k]
    return loops


@kernel
def _mark_later_rows(arcs: np.ndarray, is_later: np.ndarray) -> None:
    """Those that follow another row of their pair."""
    for k in range(1, len(arcs)):
        is_later[k] = arcs[k] >> 1 == arcs[k - 1] >> 1


def _merge(arcs: np.ndarray, weight: np.ndarray, repeats: np.ndarray, adds: bool) -> None:
    """Give the last row of each arc the sum, or else the greatest, of all its weights."""
    is_involved = np.zeros(len(arcs), bool)
    is_involved[repeats - 1] = is_involved[repeats] = True
    rows = np.flatnonzero(is_involved)
    weights, firsts = weight[rows], np.flatnonzero(np.diff(arcs[rows], prepend=0))
    if adds:  # in a fixed order, or the last bit would depend on the machine's sort
        weights = weights[np.lexsort((weights, arcs[rows]))]
    weight[rows[np.roll(firsts, -1) - 1]] = (np.add if adds else np.maximum).reduceat(
        weights, firsts
    )


def _sort(arcs: np.ndarray, weight: np.ndarray, nodes: int, threads: int | None) -> np.ndarray:
    """Sort the arcs, and return their weights in the same order.

    Sorting is far faster than `np.argsort`, so a copy of each arc carries its place, if it can.
    """
    places = len(arcs).bit_length()
    if 2 * nodes**2 << places >= 2**63:
        order = np.argsort(arcs)
        arcs.sort()
    else:
        order = np.empty_like(arcs)
        _pack(arcs, nodes, places, order)
        parallel_map(np.ndarray.sort, (arcs, order), threads)
        order &= (1 << places) - 1
    return weight.take(order)


@kernel
def _pack(arcs: np.ndarray, nodes: int, places: int, packed: np.ndarray) -> None:
    for k in range(len(arcs)):
        packed[k] = arcs[k] + (arcs[k] >> 33) * (2 * nodes - 2**33) << places | k


def _both_directions(arcs: np.ndarray, weight: np.ndarray) -> Block:
    """The keys take the arcs' place."""
    forward, backward = np.zeros((2, len(arcs)), weight.dtype)
    pairs = _split_directions(arcs, weight, forward, backward)
    return Block(arcs[:pairs], forward[:pairs], backward[:pairs])


@kernel
def _split_directions(
    arcs: np.ndarray, weight: np.ndarray, forward: np.ndarray, backward: np.ndarray
) -> int:
    """Of equal arcs, the last counts."""
    pairs = key = 0
    for k, arc in enumerate(arcs):
        pairs += arc >> 1 != key
        arcs[pairs - 1] = key = arc >> 1
        (backward if arc & 1 else forward)[pairs - 1] = weight[k]
    return pairs


def _row_blocks(matrix: np.ndarray) -> Iterator[slice]:
    step = 1 + _CELLS_PER_BLOCK // max(len(matrix), 1)
    return (slice(first, first + step) for first in range(0, len(matrix), step))


def _note_gaps(matrix: np.ndarray, reading: Reading) -> None:
    """Count what is missing off the diagonal, and refuse what is infinite there."""
    nodes = len(matrix)
    gaps = np.zeros(nodes, np.int64)
    for rows in _row_blocks(matrix):
        odd = ~np.isfinite(matrix[rows])
        np.fill_diagonal(odd[:, rows], False)
        if odd.any():
            for row, column in np.argwhere(odd & np.isinf(matrix[rows]))[:1]:
                raise InputError(
                    f"{matrix_place(rows.start + row, column)}: the weight is infinite; "
                    "give a number, or 0 for no edge"
                )
            gaps[rows] += odd.sum(axis=1)
            gaps += odd.sum(axis=0)
    empty = int(((gaps == 2 * (nodes - 1)) & (gaps > 0)).sum())
    reading.count(empty, "kept {} node(s) without data")
    elsewhere = int(gaps.sum()) // 2 - empty * (2 * nodes - empty - 1)
    reading.count(elsewhere, "took {} blank or missing cell(s) for no edge")
    diagonal = np.nan_to_num(matrix.diagonal().astype(float))
    reading.count(int(np.count_nonzero(diagonal)), "dropped {} self-loop(s)")


def _matrix_blocks(matrix: np.ndarray) -> Iterator[Block]:
    for rows in _row_blocks(matrix):
        right = slice(rows.start, None)
        halves = [
            np.array(half, float, order="C")
            for half in (matrix[rows, right], matrix[right, rows].T)
        ]
        for half in halves:
            half[np.isnan(half)] = 0
        present = np.triu((halves[0] != 0) | (halves[1] != 0), 1)
        u, v = np.nonzero(present)
        yield Block(
            pair_keys(u + rows.start, v + rows.start), halves[0][present], halves[1][present]
        )
