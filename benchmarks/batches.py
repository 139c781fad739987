"""What the workflow costs on many small runs.

`python benchmarks/batches.py loop` sets 1,000 runs beside a plain Python loop over the same calls.
`python benchmarks/batches.py size [GRAPHS ...]` runs sweeps of 10,000 and 100,000 graphs.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import NamedTuple

from common import show, show_machine
from spikeflow.basics.machine import available_cores

_RUNS, _RADIUS, _THRESHOLDS = 1000, 1.5, [1, 10, 100]
_LOOP = f"""
import sys, spikeflow as sf
for seed in range(int(sys.argv[1])):
    network = sf.generate({_RADIUS}, -2.5, seed=seed, threads=1)
    run = sf.simulate(network.weights, seed=seed, threads=1)
    for threshold in {_THRESHOLDS}:
        graph = sf.flow_graph(run, threshold, threads=1)
        sf.path_lengths(graph, threads=1), sf.clustering(graph, threads=1)
"""


class Cost(NamedTuple):
    """Of a process and all that it started."""

    seconds: float
    cpu_seconds: float
    peak_mb: float  # of the largest process

    @property
    def busy(self) -> float:
        """The share of the machine's cores that was in use."""
        return self.cpu_seconds / self.seconds / available_cores()


def cost_of(arguments: Sequence[str], folder: str) -> Cost:
    """Run Python with these arguments."""
    began, quiet = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen([sys.executable, *arguments], cwd=folder, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(arguments)}")
    return Cost(
        time.perf_counter() - began, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024
    )


def workflow(folder: str, *flags: str, **config: object) -> Cost:
    """Run a sweep at α = -2.5 on all cores."""
    keys = [f"{key}={value}" for key, value in (config | {"alpha": -2.5}).items()]
    start = ["-m", "spikeflow", "run", *flags, "--cores", str(available_cores())]
    return cost_of([*start, "--config", *keys], folder)


def beside_the_loop() -> None:
    """Half of the loop runs before the workflow and half after, in case the machine drifts."""
    with tempfile.TemporaryDirectory() as folder:
        half = ["-c", _LOOP, str(_RUNS // 2)]
        before = cost_of(half, folder)
        ours = workflow(folder, "tables", radius=_RADIUS, threshold=_THRESHOLDS, replicates=_RUNS)
        loop = before.cpu_seconds + cost_of(half, folder).cpu_seconds
    row = {
        "loop, CPU s": loop,
        "workflow, CPU s": ours.cpu_seconds,
        "ratio": ours.cpu_seconds / loop,
    }
    row |= {"workflow, s": ours.seconds, "cores busy, %": 100 * ours.busy}
    show(f"{_RUNS:,} runs at radius {_RADIUS} with three thresholds, to their tables", [row])


def by_size(counts: Sequence[int]) -> None:
    """Five radii and five thresholds, to the tables and Figs. 1 to 5."""
    rows = []
    for graphs in counts:
        config = {
            "radius": "1..1.4:0.1",
            "charge": 5,
            "threshold": "1..5",
            "replicates": graphs // 25,
        }
        with tempfile.TemporaryDirectory() as folder:
            dry, real, again = (
                workflow(folder, "tables", "draw", *flags, **config) for flags in (["-n"], [], [])
            )
        rows.append(
            {"graphs": graphs, "dry run, s": dry.seconds, "dry run, MB": dry.peak_mb}
            | {"run, s": real.seconds, "CPU ms / graph": 1000 * real.cpu_seconds / graphs}
            | {"largest process, MB": real.peak_mb, "second run, s": again.seconds}
        )
    show("Sweeps of many graphs", rows)


if __name__ == "__main__":
    show_machine()
    with tempfile.TemporaryDirectory() as scratch:
        workflow(scratch, "tables", radius=_RADIUS)  # compiling is not timed
        cost_of(["-c", _LOOP, "1"], scratch)
    if sys.argv[1:] == ["loop"]:
        beside_the_loop()
    else:
        by_size([int(count) for count in sys.argv[2:]] or [10_000, 100_000])
