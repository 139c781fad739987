"""Threads for kernels that release the GIL.

Plain Python threads sleep while they wait, so asking for more than there are cores costs little,
and Ctrl-C is answered between tasks.
"""

import threading
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import numpy as np

from spikeflow.basics.machine import available_cores

_ENTRIES_PER_BLOCK = 1 << 18  # at least, or starting a thread would take longer than the work


def thread_count(threads: int | None) -> int:
    """Check a `threads` argument. None means every core."""
    if threads is None:
        return available_cores()
    if not isinstance(threads, int | np.integer) or threads < 1:
        raise ValueError(f"threads: {threads!r} is not allowed; use a whole number from 1")
    return min(int(threads), 1024)


class Team:
    """The calling thread and its helpers, which share out lists of tasks."""

    def __init__(self, threads: int | None) -> None:
        self.size = thread_count(threads)
        self._helpers = ThreadPoolExecutor(max(self.size - 1, 1))

    def __enter__(self) -> Team:
        return self

    def __exit__(self, *_: object) -> None:
        self._helpers.shutdown(wait=False)

    def run[Result](self, tasks: Sequence[Callable[[], Result]]) -> list[Result]:
        """Run the tasks, and return their results in order. The caller takes the first."""
        if self.size == 1:
            return [task() for task in tasks]
        results: list[Any] = [None] * len(tasks)
        waiting = iter(range(1, len(tasks)))
        lock, stop = threading.Lock(), threading.Event()

        def claim() -> int | None:
            with lock:
                return None if stop.is_set() else next(waiting, None)

        def work() -> None:
            try:
                while (index := claim()) is not None:
                    results[index] = tasks[index]()
            finally:
                stop.set()

        helping = [self._helpers.submit(work) for _ in range(min(self.size, len(tasks)) - 1)]
        try:
            if tasks:
                results[0] = tasks[0]()
            work()
        finally:
            stop.set()
        for helper in helping:
            helper.result()
        return results


def parallel_map[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], threads: int | None
) -> list[Result]:
    """`map`, on threads."""
    tasks = [partial(function, item) for item in items]
    if min(thread_count(threads), len(tasks)) <= 1:  # a team costs as much as a small graph
        return [task() for task in tasks]
    with Team(threads) as team:
        return team.run(tasks)


def row_blocks(start: np.ndarray, blocks: int) -> list[tuple[int, int]]:
    """Cut the rows of a sparse matrix into at most `blocks` ranges with about as many entries."""
    if blocks == 1:
        return [(0, len(start) - 1)]
    entries = int(start[-1])
    cuts = start.searchsorted(np.array([entries * k // blocks for k in range(blocks)], start.dtype))
    return list(pairwise(sorted({*cuts.tolist(), len(start) - 1})))


def map_rows[Result](
    rows_kernel: Callable[..., Result], start: np.ndarray, *arguments: Any, threads: int | None
) -> list[Result]:
    """Call `rows_kernel(first, last, start, *arguments)` on blocks of rows that cover a matrix."""
    entries = int(start[-1])
    blocks = max(min(4 * thread_count(threads), entries // _ENTRIES_PER_BLOCK), entries >> 24, 1)
    return parallel_map(
        lambda rows: rows_kernel(*rows, start, *arguments), row_blocks(start, blocks), threads
    )


def sum_over_rows(
    rows_kernel: Callable[..., None],
    start: np.ndarray,
    *arguments: Any,
    room: Callable[[], tuple[np.ndarray, ...]],
    threads: int | None,
) -> np.ndarray:
    """Like `map_rows`, for a kernel that adds to a count for every row, and needs working arrays.

    Each thread has its own counts and `room()`, which are the kernel's last arguments.
    """
    own: dict[int, tuple[np.ndarray, ...]] = {}

    def add(rows: tuple[int, int]) -> None:
        if (thread := threading.get_ident()) not in own:
            own[thread] = np.zeros(len(start) - 1, np.int64), *room()
        rows_kernel(*rows, start, *arguments, *own[thread])

    entries = int(start[-1])
    blocks = 1 if entries < _ENTRIES_PER_BLOCK else 4 * entries // _ENTRIES_PER_BLOCK
    parallel_map(add, row_blocks(start, blocks), threads)
    return reduce(np.add, (arrays[0] for arrays in own.values()))
