"""Timing, and printing results as Markdown.

A time is an array, with a value for each round. So the ratio of two is taken round by round.
"""

import platform
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from tabulate import tabulate

from spikeflow.basics.machine import available_cores

LEAST_ROUNDS, _MOST_ROUNDS = 3, 15
_STEADY = 0.1  # the interquartile range of a ratio, relative to its median
_PATIENCE, _SHORTEST = 45, 0.02  # seconds


class Options(NamedTuple):
    """What every benchmark is given."""

    work: Path  # for sweeps whose results are used again
    graphs: list[Path]
    fmri: Path | None
    gnm_python: str | None


def in_turn(*calls: Callable[[], Any]) -> list[tuple[np.ndarray, Any]]:
    """The times and the result of each call. They take turns, so that a drift in the machine's
    speed hits all, until each one's ratio to the first is steady."""
    rounds, began = [], time.perf_counter()
    while True:
        seconds, results = zip(*map(_timed_once, calls), strict=True)
        rounds.append(seconds)
        times = np.array(rounds).T
        ratios = times[1:] / times[0] if len(calls) > 1 else times
        is_over = len(rounds) == _MOST_ROUNDS or time.perf_counter() - began > _PATIENCE
        if len(rounds) >= LEAST_ROUNDS and (is_over or all(map(_is_steady, ratios))):
            return list(zip(times, results, strict=True))


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> np.ndarray:
    """The times of one call."""
    return in_turn(partial(work, *arguments, **options))[0][0]


def _timed_once(call: Callable[[], Any]) -> tuple[float, Any]:
    """A very short call is repeated, and its mean time taken."""
    began, count = time.perf_counter(), 0
    while (seconds := time.perf_counter() - began) < _SHORTEST:
        result, count = call(), count + 1
    return seconds / count, result


def _is_steady(values: np.ndarray) -> bool:
    low, median, high = np.percentile(values, [25, 50, 75])
    return bool(high - low <= _STEADY * median)


def show(title: str, rows: list[dict[str, Any]]) -> None:
    """Print a table."""
    cells = [{key: _cell(value) for key, value in row.items()} for row in rows]
    table = tabulate(cells, "keys", "github", disable_numparse=True)
    print(f"**{title}**\n\n{table}\n", flush=True)


def _cell(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        median, low, high = (_cell(float(of(value))) for of in (np.median, np.min, np.max))
        return f"{median} ({low} to {high}){'' if _is_steady(value) else ' †'}"
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return f"{value:,}" if isinstance(value, int) else value


def show_machine() -> None:
    """Print the hardware."""
    info, name = Path("/proc/cpuinfo"), platform.processor()
    if info.exists():
        name = info.read_text().partition("model name")[2].partition("\n")[0].strip(":\t ") or name
    print(f"{name}, {available_cores()} cores, Python {platform.python_version()}\n")


def as_igraph(matrix: sp.csr_array, directed: bool = False) -> Any:
    """The same graph for igraph. Converting is never timed."""
    import igraph

    entries = matrix.tocoo() if directed else sp.triu(matrix)
    return igraph.Graph(matrix.shape[0], np.column_stack([entries.row, entries.col]), directed)


def as_networkit(matrix: sp.csr_array) -> Any:
    """The same graph for NetworKit."""
    import networkit

    graph, upper = networkit.Graph(matrix.shape[0]), sp.triu(matrix)
    graph.addEdges((upper.row.astype(np.uint64), upper.col.astype(np.uint64)))
    return graph


def from_igraph(graphs: dict[str, Any]) -> dict[str, sp.csr_array]:
    """Their matrices."""
    return {name: sp.csr_array(graph.get_adjacency_sparse()) for name, graph in graphs.items()}


def beside_peers(
    name: str, matrix: sp.csr_array, ours: np.ndarray, peers: dict[str, np.ndarray]
) -> dict[str, Any]:
    """A table's row for a graph."""
    row = {
        "graph": name,
        "nodes": matrix.shape[0],
        "edges": matrix.nnz // 2,
        "ours, ms": 1e3 * ours,
    }
    if not peers:
        return row
    best = min(peers, key=lambda peer: float(np.median(peers[peer])))
    return row | {"best peer": best, "× peer": peers[best] / ours}
