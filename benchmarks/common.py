"""Timing, and printing results as Markdown."""

import math
import platform
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from tabulate import tabulate

from spikeflow.basics.machine import available_cores

_REPEAT_FOR = 2  # seconds
_MOST_ROUNDS = 25


def timed(work: Callable[..., Any], *arguments: Any, **options: Any) -> tuple[float, Any]:
    """The least time of a few runs (one, if it is long), and the result."""
    return in_turn(partial(work, *arguments, **options))[0]


def in_turn(*calls: Callable[[], Any], least_rounds: int = 1) -> list[tuple[float, Any]]:
    """Like `timed` for each, but taking turns, so that a drift in the machine's speed hits all."""
    best: list[tuple[float, Any]] = [(math.inf, None)] * len(calls)
    until = time.perf_counter() + _REPEAT_FOR * len(calls)
    for rounds in range(1, _MOST_ROUNDS + 1):
        for index, call in enumerate(calls):
            began = time.perf_counter()
            result = call()
            best[index] = min(best[index][0], time.perf_counter() - began), result
        if rounds >= least_rounds and time.perf_counter() > until:
            break
    return best


def on_threads(
    threads: tuple[int, ...], work: Callable[..., Any], *arguments: Any, **options: Any
) -> list[tuple[float, Any]]:
    """One call with each number of threads, in turn."""
    return in_turn(*(partial(work, *arguments, threads=count, **options) for count in threads))


def show(title: str, rows: list[dict[str, Any]]) -> None:
    """Print a table."""
    cells = [{key: _cell(value) for key, value in row.items()} for row in rows]
    print(f"{title}\n\n{tabulate(cells, 'keys', 'github', disable_numparse=True)}\n", flush=True)


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    return value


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
