"""Gather a listing into pairs of nodes, each with its weight in the two directions."""

import operator
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.graph.pairs import pair_keys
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
    differing = np.flatnonzero(one != other)
    if not len(differing) or one.dtype == bool:
        return not len(differing)
    typical = np.abs(one).mean()
    for some in (differing[:1000], differing):  # a directed file shows at once
        a, b = one[some], other[some]
        size = np.maximum(np.abs(a), np.abs(b))
        whole = (a == np.floor(a)) & (b == np.floor(b))
        room = np.where(whole, _ROUNDING_OF_COUNTS * size, _ROUNDING * np.maximum(size, typical))
        if (np.abs(a - b) > room).any():
            return False
    return True


def _listed_pairs(entries: Entries, listing: Listing, reading: Reading) -> Pairs:
    u, v, weight, place = entries
    is_loop = u == v
    if weight is not None:
        for k in np.flatnonzero(~np.isfinite(weight) & ~is_loop)[:1]:
            raise InputError(
                f"{place(k)}: the weight is missing, NaN or infinite; "
                "give a number, or 0 for no edge"
            )
    reading.count(int(is_loop.sum()), "dropped {} self-loop(s)")
    if is_loop.any():
        u, v, weight = u[~is_loop], v[~is_loop], None if weight is None else weight[~is_loop]
    arcs = pair_keys(u, v)
    arcs <<= 1  # the lowest bit is the direction
    if listing.directed is not False:
        arcs |= u > v
    if weight is None:
        arcs.sort()
    else:
        arcs, weight = _sorted(arcs, weight, len(listing.labels), reading.threads)
    repeats_agree = True
    if weight is not None:
        again = ~_starts(arcs >> 1)[1:]
        repeats_agree = agree(weight[:-1][again], weight[1:][again])
    first = _starts(arcs)
    if not first.all():
        adds = weight is not None and bool(
            listing.rows_add or reading.directed or not repeats_agree
        )
        reading.count(
            len(first) - int(first.sum()), f"{'added' if adds else 'merged'} {{}} repeated row(s)"
        )
        if weight is not None:
            if adds:  # in a fixed order, or the last bit would depend on the machine's sort
                rows = np.flatnonzero(~(first & np.roll(first, -1)))
                weight[rows] = weight[rows][np.lexsort((weight[rows], arcs[rows]))]
            weight = (np.add if adds else np.maximum).reduceat(weight, np.flatnonzero(first))
        arcs = arcs[first]
    block = _both_directions(arcs, np.ones(len(arcs), bool) if weight is None else weight)
    return Pairs(lambda: [block], weight is not None, repeats_agree and listing.kind != "matrix")


def _sorted(
    arcs: np.ndarray, weight: np.ndarray, nodes: int, threads: int | None
) -> list[np.ndarray]:
    """The arcs, and their weights in the same order."""
    tasks = [lambda: np.sort(arcs), lambda: weight[_order(arcs, nodes)]]
    return parallel_map(operator.call, tasks, threads)


def _order(arcs: np.ndarray, nodes: int) -> np.ndarray:
    """`np.argsort`. Sorting is far faster, so an arc carries its place, if there is room."""
    places = len(arcs).bit_length()
    if 2 * nodes**2 << places >= 2**63:
        return np.argsort(arcs)
    packed = arcs >> 33
    packed *= 2 * nodes - 2**33
    packed += arcs
    packed <<= places
    packed |= np.arange(len(arcs), dtype=np.uint32)
    packed.sort()
    packed &= (1 << places) - 1
    return packed


def _starts(keys: np.ndarray) -> np.ndarray:
    """Where a run of equal keys starts."""
    starts = np.ones(len(keys), bool)
    np.not_equal(keys[1:], keys[:-1], out=starts[1:])
    return starts


def _both_directions(arcs: np.ndarray, weight: np.ndarray) -> Block:
    keys, (forward, backward) = np.empty_like(arcs), np.zeros((2, len(arcs)), weight.dtype)
    pairs = _split_directions(arcs, weight, keys, forward, backward)
    return Block(keys[:pairs], forward[:pairs], backward[:pairs])


@kernel
def _split_directions(
    arcs: np.ndarray,
    weight: np.ndarray,
    keys: np.ndarray,
    forward: np.ndarray,
    backward: np.ndarray,
) -> int:
    pairs = 0
    for k, arc in enumerate(arcs):
        pairs += k == 0 or arc >> 1 != arcs[k - 1] >> 1
        keys[pairs - 1] = arc >> 1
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
