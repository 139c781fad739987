"""One level of a breadth-first search from 512 sources at once, one bit for each."""

from typing import Any, NamedTuple

import numpy as np
from numba import int64, uint64

from spikeflow.graph.csr import Rows, entries
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.lanes import (
    WORDS,
    add_sizes,
    any_set,
    common,
    load,
    nothing,
    store,
    union,
    without,
)

PULL_RUN = 8  # neighbours read between two tests for being finished
_ROWS_AHEAD, _OFFERS_AHEAD = 12, 4
_LINES_PER_ROW = 9  # of 16 neighbours each: a usual row of the model


class Work(NamedTuple):
    """Sets of sources, and lists of nodes. Levels take turns on the rows of two-row arrays."""

    missing: np.ndarray  # [node] -> sources of its component that have not reached it
    frontier: np.ndarray  # [turn, node] -> bits gained; stale ones are harmless, having spread
    gained: np.ndarray  # [turn] -> the nodes that gained bits
    gained_at: np.ndarray  # [node] -> the last level at which it did
    first_target: int  # pairs that end below this node are not counted,
    first_doubled: int  # and those that end from this one on count twice


class Level(NamedTuple):
    """What a level has found so far."""

    number: int
    nodes: int  # that gained bits
    edges: int  # out of those
    sizes: Any  # pairs counted, per word
    active: Any  # sources that found something
    target: int  # the node that gained last,
    latest: Any  # and what it gained


@step
def new_level(number: int) -> Level:
    """A level that has found nothing."""
    return Level(number, 0, 0, nothing(), nothing(), 0, nothing())


@step
def count_pairs(work: Work, sizes: Any, v: int, sources: Any) -> Any:
    """Add the pairs from these sources to v."""
    return add_sizes(sizes, sources, int64(v >= work.first_target) + int64(v >= work.first_doubled))


@step
def offer(out: Rows, work: Work, v: int, bits: Any, level: Level) -> Level:
    """Node v keeps the bits that are new to it."""
    missing = load(work.missing, v)
    new = common(bits, missing)
    if not any_set(new):
        return level
    turn, is_first = uint64(level.number & 1), int64(work.gained_at[v] != level.number)
    store(work.missing, v, without(missing, new))
    store(work.frontier[turn], v, union(load(work.frontier[turn], v), new))
    work.gained[turn, uint64(level.nodes)], work.gained_at[v] = v, level.number
    edges = level.edges + is_first * int64(out.start[v + 1] - out.start[v])
    sizes, active = count_pairs(work, level.sizes, v, new), union(level.active, new)
    return Level(level.number, level.nodes + is_first, edges, sizes, active, int64(v), new)


@step
def offer_along_edges(out: Rows, work: Work, last: Level, level: Level) -> Level:
    """A whole level, for a frontier that reaches few nodes."""
    before = last.number % 2
    gained = work.gained[before, : last.nodes]
    for index, u in enumerate(gained):
        _prefetch_offers(out, work, gained, index, before)
        bits = load(work.frontier[before], u)
        for k in entries(out.start, u):
            level = offer(out, work, out.neighbour[k], bits, level)
    return level


@step
def push(out: Rows, work: Work, last: Level, to_targets: bool) -> None:
    """Leave the frontier's bits with its neighbours on one side of `first_target`, unexamined."""
    gained, before = work.gained[last.number % 2, : last.nodes], work.frontier[last.number % 2]
    now = work.frontier[1 - last.number % 2]
    for index, u in enumerate(gained):
        _prefetch_row(out, gained, index)
        bits, row = load(before, u), entries(out.start, u)
        for passed in range(uint64(len(row))):  # inward from the end that holds this side
            v = out.neighbour[row.stop - passed - uint64(1) if to_targets else row.start + passed]
            if (v >= work.first_target) != to_targets:
                break
            store(now, v, union(load(now, v), bits))


@step
def sweep(
    out: Rows, into: Rows, work: Work, nodes: np.ndarray, pulling: bool, level: Level
) -> tuple[Level, np.ndarray]:
    """Offer each node what it pulls, or what was pushed. Also returns those not yet finished."""
    now, before, kept = work.frontier[level.number % 2], work.frontier[1 - level.number % 2], 0
    for index, v in enumerate(nodes):
        missing = load(work.missing, v)
        if any_set(missing):
            if pulling:
                _prefetch_row(into, nodes, index)
            bits = _pull(into, before, v, missing) if pulling else load(now, v)
            level = offer(out, work, v, bits, level)
            nodes[kept] = v
            kept += any_set(without(missing, bits))
    return level, nodes[:kept]


@step
def next_level_finishes(into: Rows, work: Work, targets: np.ndarray, number: int) -> bool:
    """Whether all that the targets lack is one edge beyond level `number`, which only they have
    been through. Gives up when finding out would cost more than about a level."""
    now, before = work.frontier[number % 2], work.frontier[1 - number % 2]
    budget = int64(into.start[work.first_target]) // 2
    for index, v in enumerate(targets):
        _prefetch_row(into, targets, index)
        missing = load(work.missing, v)
        missing = without(missing, _pull(into, now, v, missing))
        for k in entries(into.start, v):
            u = into.neighbour[k]
            if not any_set(missing) or u >= work.first_target or budget < 0:
                break
            missing = without(missing, _pull(into, before, u, missing))
            budget -= int64(into.start[u + 1] - into.start[u])
        if any_set(missing):
            return False
    return True


@step
def _pull(into: Rows, frontier: np.ndarray, v: int, missing: Any) -> Any:
    """The bits of v's neighbours, from the last back, until they include all that is missing."""
    bits, first, k = nothing(), uint64(into.start[v]), uint64(into.start[v + 1])
    while k >= first + uint64(PULL_RUN):
        k -= uint64(PULL_RUN)
        for ahead in range(PULL_RUN):
            bits = union(bits, load(frontier, into.neighbour[k + uint64(ahead)]))
        if not any_set(without(missing, bits)):
            return bits
    for rest in range(first, k):
        bits = union(bits, load(frontier, into.neighbour[rest]))
    return bits


@step
def _prefetch_offers(out: Rows, work: Work, nodes: np.ndarray, index: int, turn: int) -> None:
    """Start loading what later nodes of a frontier will need, in three stages: each finds where the
    next must look. In a long, thin graph no two of them share a cache line."""
    last = len(nodes) - 1
    prefetch(out.start, nodes[min(index + 3 * _OFFERS_AHEAD, last)])
    prefetch(out.neighbour, out.start[nodes[min(index + 2 * _OFFERS_AHEAD, last)]])
    u = nodes[min(index + _OFFERS_AHEAD, last)]
    prefetch(work.frontier[turn], u * WORDS)
    for k in entries(out.start, u):
        v = out.neighbour[k]
        prefetch(work.missing, v * WORDS)
        prefetch(work.frontier[1 - turn], v * WORDS)
        prefetch(work.gained_at, v)


@step
def _prefetch_row(rows: Rows, nodes: np.ndarray, index: int) -> None:
    end = rows.start[nodes[min(index + _ROWS_AHEAD, len(nodes) - 1)] + 1]
    for line in range(1, _LINES_PER_ROW + 1):
        prefetch(rows.neighbour, end - 16 * line + 15)
