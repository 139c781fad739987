"""Time the dynamics and the paths on this machine, for Figs. 6 and 7."""

import time
from collections.abc import Callable

import numpy as np

from spikeflow.basics.arrow import table_of
from spikeflow.basics.machine import available_cores
from spikeflow.dynamics.simulate import simulate
from spikeflow.jobs.task import Task
from spikeflow.measures.paths import path_lengths
from spikeflow.network.generate import generate
from spikeflow.storage.content import Result
from spikeflow.storage.schemas import SCALING

_THREADS = (1, 2, 3, 4, 8)
_RADIUS, _ITERATIONS = 10, 25_000_000


def compute(task: Task) -> dict[str, Result]:
    """The least time with each number of threads."""
    weights = generate(_RADIUS, threads=task.threads).weights
    neurons = weights.shape[0]
    stages: dict[str, tuple[Callable[[int], object], int, int]] = {
        "dynamics": (
            lambda n: simulate(weights, iterations=_ITERATIONS, threads=n),
            _ITERATIONS,
            2,
        ),
        "paths": (lambda n: path_lengths(weights, threads=n), neurons**2, 3),
    }
    simulate(weights, iterations=1)  # compiling and loading are not timed
    path_lengths(weights)
    rows, counts = [], [count for count in _THREADS if count <= task.threads]
    for stage, (work, amount, repeats) in stages.items():
        # Thread counts take turns, so that a slow spell of the machine is not taken for scaling.
        rounds = [[_seconds(work, threads) for threads in counts] for _ in range(repeats)]
        for threads, seconds in zip(counts, np.min(rounds, axis=0), strict=True):
            row = (stage, neurons, threads, available_cores(), seconds, amount / seconds)
            rows.append(dict(zip(SCALING.names, row, strict=True)))
    return {"scaling": Result(table_of(SCALING, rows))}


def _seconds(work: Callable[[int], object], threads: int) -> float:
    began = time.perf_counter()
    work(threads)
    return time.perf_counter() - began
