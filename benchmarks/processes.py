"""What a whole process costs."""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spikeflow.basics.machine import available_cores

# On Linux a child's `ru_maxrss` starts from its parent's peak, so a small process stands between.
_WATCH = """
import os, sys, time
quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
began = time.perf_counter()
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ, file_actions=quiet)
_, status, usage = os.wait4(child, 0)
print(status, time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    """Of a process and all that it started."""

    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process


def cost_of(arguments: Sequence[str], folder: str | Path, **environment: str) -> Cost:
    """Run Python with these arguments."""
    command = [sys.executable, "-IS", "-c", _WATCH, sys.executable, *arguments]
    watched = subprocess.run(
        command, cwd=folder, env=os.environ | environment, stdout=subprocess.PIPE, check=False
    )
    status, *cost = map(float, watched.stdout.split())
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    return Cost(*cost)


def workflow(folder: str | Path, *flags: str, kernels: str | None = None, **config: object) -> Cost:
    """Run a sweep on all cores. `kernels` is a folder for the compiled code."""
    keys = [f"{key}={value}" for key, value in config.items()]
    start = ["-m", "spikeflow", "run", *flags, "--cores", str(available_cores())]
    cache = {"NUMBA_CACHE_DIR": kernels} if kernels else {}
    return cost_of([*start, *["--config"] * bool(keys), *keys], folder, **cache)


def by_column(rounds: list[dict[str, float]]) -> dict[str, np.ndarray]:
    """One row of a table, from that of each round."""
    return {key: np.array([row[key] for row in rounds]) for key in rounds[0]}
