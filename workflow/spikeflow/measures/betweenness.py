"""Betweenness: the shortest paths that pass through each node (Brandes 2001).

Sixteen sources are searched at once, one in each element of a SIMD vector. A node is visited once
for each distance at which some of them find it. The sources lie close together, so those are few.
Along a thread of nodes they are not, and there the sources are taken one at a time.
"""

from typing import NamedTuple

import numpy as np
from numba import uint64

from spikeflow.basics.errors import InputError
from spikeflow.graph.csr import Matrix, Rows, checked, entries, rows_of
from spikeflow.kernel.floats import (
    WIDTH,
    filled,
    load,
    only,
    over,
    plus,
    store,
    times,
    total,
    vectors,
)
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.threads import parallel_map, thread_count
from spikeflow.measures.components import find_components

# A task's sources times the graph's entries: some hundredths of a second.
_WORK_PER_TASK = 1 << 25
_FEWEST_SEARCHES_PER_TASK = 2
_TASKS_HELD_PER_THREAD = 16
# Path counts double with each level of a lattice. Near the largest float a whole level is scaled
# down, exactly, by a power of 2.
_MANY_PATHS, _SHRINK = 2.0**960, 2.0**-32
_VISITS_WORTH_SHARING = 11  # for each node; with more, single searches are faster


class _Search(NamedTuple):
    """Working memory. Between searches `paths`, `onward`, `seen` and `arriving` are all zero.

    A visit is a node with the mask of the sources that find it at one distance. Those at distance d
    are `level_start[d]` to `level_start[d + 1]`.
    """

    paths: np.ndarray  # for each node and source: the number of shortest paths
    onward: np.ndarray  # (1 + the source's dependency on the node) / paths
    staged: np.ndarray  # a level's results, held back so that it does not read its own
    seen: np.ndarray  # for each node: the sources that have found it
    arriving: np.ndarray  # and those that find it at the next level
    visit_node: np.ndarray
    visit_mask: np.ndarray
    level_start: np.ndarray
    level_scale: np.ndarray
    single: tuple[np.ndarray, np.ndarray]  # `paths` and `onward` of a single source


def betweenness(graph: Matrix, *, threads: int | None = None) -> np.ndarray:
    """How many shortest paths pass through each node, exactly.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.

    Returns:
        For each node, the sum over pairs of other nodes of the share of their shortest paths that
        pass through it. Each pair counts once.
    """
    return betweenness_of(rows_of(checked(graph, "graph", threads=threads)), threads)


def betweenness_of(rows: Rows, threads: int | None) -> np.ndarray:
    """`betweenness` without checks. The neighbours in a row may be in any order."""
    return dependencies(rows, find_components(rows, patch=WIDTH).order, threads) / 2


def dependencies(rows: Rows, sources: np.ndarray, threads: int | None) -> np.ndarray:
    """For each node, the shares of the shortest paths from distinct `sources` that pass through it.

    It is fastest if sources that follow each other are close in the graph.
    """
    nodes = len(rows.start) - 1
    sources = sources[rows.start[sources + 1] > rows.start[sources]].astype(np.uint32)
    searches = _WORK_PER_TASK // (WIDTH * max(len(rows.neighbour), 1))
    size = WIDTH * max(searches, _FEWEST_SEARCHES_PER_TASK)
    idle: list[_Search] = []

    def task(first: int) -> np.ndarray:
        try:
            search = idle.pop()
        except IndexError:
            search = _new_search(nodes)
        part = np.zeros(nodes)
        _add_dependencies(rows, sources[first : first + size], search, part)
        idle.append(search)
        return part

    # The tasks and the order of their sum depend on the graph alone, not on the threads.
    tasks, held = range(0, len(sources), size), _TASKS_HELD_PER_THREAD * thread_count(threads)
    result = np.zeros(nodes)
    for first in range(0, len(tasks), held):
        for part in parallel_map(task, tasks[first : first + held], threads):
            result += part
        if not np.isfinite(result).all():
            raise InputError(
                "betweenness cannot be computed for this graph: its numbers of shortest paths "
                "differ by a factor of more than 1e590, as in a lattice 1,000 nodes wide"
            )
    return result


def _new_search(nodes: int) -> _Search:
    paths, onward, staged = vectors(3 * nodes).reshape(3, nodes, WIDTH)
    paths[:] = onward[:] = 0
    seen, arriving = np.zeros((2, nodes), np.uint32)
    visit_node, visit_mask = np.empty((2, WIDTH * nodes + 1), np.uint32)
    levels = np.empty(nodes + 2, np.uint64), np.empty(nodes + 2)
    single = np.empty(nodes), np.empty(nodes)
    return _Search(paths, onward, staged, seen, arriving, visit_node, visit_mask, *levels, single)


@kernel
def _add_dependencies(rows: Rows, sources: np.ndarray, search: _Search, result: np.ndarray) -> None:
    first, singly = 0, False
    while first < len(sources):
        if singly and _add_one_source(rows, sources[first], search, result):
            first += 1
            continue
        count, reached = min(WIDTH, len(sources) - first), 0
        for lane in range(count):
            search.visit_node[lane] = sources[first + lane]
            search.arriving[sources[first + lane]] = 1 << lane
        levels = _count_paths(rows, search, count)
        _share_back(rows, search, levels, result)
        for visit in range(search.level_start[levels]):
            u = search.visit_node[visit]
            if search.seen[u]:
                search.seen[u], reached = 0, reached + 1
                store(search.paths, u, filled(0.0))
                store(search.onward, u, filled(0.0))
        first += count
        singly = search.level_start[levels] > _VISITS_WORTH_SHARING * reached


@step
def _add_one_source(rows: Rows, source: int, search: _Search, result: np.ndarray) -> bool:
    """Brandes' algorithm as it stands. It gives up, and adds nothing, if the paths are too many."""
    queue, level, (paths, onward) = search.visit_node, search.seen, search.single
    queue[0], level[source], paths[source] = source, 1, 1.0
    head, tail, most = uint64(0), uint64(1), 0.0
    while head < tail:
        u, head = queue[head], head + uint64(1)
        farther, most = level[u] + uint64(1), max(most, paths[u])
        for k in entries(rows.start, u):
            v = rows.neighbour[k]
            if not level[v]:
                queue[tail], level[v], paths[v] = v, farther, paths[u]
                tail += uint64(1)
            elif level[v] == farther:
                paths[v] += paths[u]
    for visit in range(len(queue[:tail]) - 1 if most < _MANY_PATHS else 0, 0, -1):
        u, beyond = queue[uint64(visit)], 0.0
        for k in entries(rows.start, u):
            v = rows.neighbour[k]
            beyond += onward[v] if level[v] > level[u] else 0.0
        result[u] += paths[u] * beyond
        onward[u] = beyond + 1 / paths[u]
    for u in queue[:tail]:
        level[u] = 0
    return most < _MANY_PATHS


@step
def _count_paths(rows: Rows, search: _Search, sources: int) -> int:
    """Search outwards from the first visits, and return the number of levels.

    A node's neighbours that a source has counted so far are all one step nearer to it.
    """
    first, last, level, scale = uint64(0), uint64(sources), 0, 1.0
    search.level_start[0] = 0
    while first < last:
        for visit in range(first, last):
            u = search.visit_node[visit]
            search.visit_mask[visit] = search.arriving[u]
            search.seen[u] |= search.arriving[u]
            search.arriving[u] = 0
        end = last
        for visit in range(first, last):
            mask, paths = search.visit_mask[visit], filled(0.0 if level else 1.0)
            for k in entries(rows.start, search.visit_node[visit]):
                v = rows.neighbour[k]
                paths = plus(paths, load(search.paths, v))
                before, new = search.arriving[v], mask & ~search.seen[v]
                search.arriving[v], search.visit_node[end] = before | new, v
                end += uint64((before == 0) & (new != 0))
            store(search.staged, visit - first, only(mask, times(paths, filled(scale))))
        search.level_scale[level] = scale
        scale = _SHRINK if _commit(search, first, last, search.paths) > _MANY_PATHS else 1.0
        level += 1
        search.level_start[level] = last
        first, last = last, end
    return level


@step
def _share_back(rows: Rows, search: _Search, levels: int, result: np.ndarray) -> None:
    """Walk the levels inwards. A node's neighbours that are done are all one step farther out."""
    for level in range(levels - 1, 0, -1):
        first, last = search.level_start[level], search.level_start[level + 1]
        for visit in range(first, last):
            u, mask, onward = search.visit_node[visit], search.visit_mask[visit], filled(0.0)
            paths = load(search.paths, u)
            if level < levels - 1:
                for k in entries(rows.start, u):
                    onward = plus(onward, load(search.onward, rows.neighbour[k]))
                onward = times(onward, filled(search.level_scale[level + 1]))
                result[u] += total(only(mask, times(paths, onward)))
            store(search.staged, visit - first, only(mask, plus(onward, over(filled(1.0), paths))))
        _commit(search, first, last, search.onward)


@step
def _commit(search: _Search, first: int, last: int, values: np.ndarray) -> float:
    """Add a level's staged results to their nodes' values, and return their sum."""
    everything = filled(0.0)
    for visit in range(first, last):
        u, staged = search.visit_node[visit], load(search.staged, visit - first)
        store(values, u, plus(load(values, u), staged))
        everything = plus(everything, staged)
    return total(everything)
