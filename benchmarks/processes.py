"""What a whole process costs."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from spikeflow.basics.machine import available_cores


class Cost(NamedTuple):
    """Of a process and all that it started."""

    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process


def cost_of(arguments: Sequence[str], folder: str | Path, **environment: str) -> Cost:
    """Run Python with these arguments."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(
        [sys.executable, *arguments],
        cwd=folder,
        env=os.environ | environment,
        stdout=quiet,
        stderr=quiet,
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    return Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def workflow(folder: str | Path, *flags: str, kernels: str | None = None, **config: object) -> Cost:
    """Run a sweep on all cores. `kernels` is a folder for the compiled code."""
    keys = [f"{key}={value}" for key, value in config.items()]
    start = ["-m", "spikeflow", "run", *flags, "--cores", str(available_cores())]
    cache = {"NUMBA_CACHE_DIR": kernels} if kernels else {}
    return cost_of([*start, *["--config"] * bool(keys), *keys], folder, **cache)


def by_column(rounds: list[dict[str, float]]) -> dict[str, np.ndarray]:
    """One row of a table, from that of each round."""
    return {key: np.array([row[key] for row in rounds]) for key in rounds[0]}
