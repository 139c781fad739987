"""What the workflow costs on many small runs."""

import tempfile
from typing import Any

from common import LEAST_ROUNDS, Options, show
from processes import by_column, cost_of, workflow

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


def beside_the_loop(options: Options) -> None:
    """1,000 runs, and a plain Python loop over the same calls."""
    workflow(options.work, "tables", radius=_RADIUS, study="warm")  # compiling is not timed
    row = by_column([_beside_the_loop() for _ in range(LEAST_ROUNDS)])
    show(f"{_RUNS:,} runs at radius {_RADIUS} with three thresholds, to their tables", [row])


def by_size(options: Options) -> None:
    """Five radii and five thresholds, to the tables and Figs. 1 to 5. The larger is run once."""
    workflow(options.work, "tables", radius=_RADIUS, study="warm")
    repeated = by_column([_sweep_of(10_000) for _ in range(LEAST_ROUNDS)])
    costs: dict[int, dict[str, Any]] = {10_000: repeated, 100_000: _sweep_of(100_000)}
    show("Sweeps of many graphs", [{"graphs": graphs, **cost} for graphs, cost in costs.items()])


def _beside_the_loop() -> dict[str, float]:
    """Half of the loop runs before the workflow and half after, in case the machine drifts."""
    with tempfile.TemporaryDirectory() as folder:
        half = ["-c", _LOOP, str(_RUNS // 2)]
        before = cost_of(half, folder)
        ours = workflow(
            folder, "tables", radius=_RADIUS, alpha=-2.5, threshold=_THRESHOLDS, replicates=_RUNS
        )
        loop = before.cpu_seconds + cost_of(half, folder).cpu_seconds
    row = {"workflow, s": ours.seconds, "workflow, CPU s": ours.cpu_seconds}
    return row | {"× the loop's CPU time": ours.cpu_seconds / loop}


def _sweep_of(graphs: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        dry, real, again = (
            workflow(
                folder,
                *("tables", "draw", *flags),
                radius="1..1.4:0.1",
                alpha=-2.5,
                charge=5,
                threshold="1..5",
                replicates=graphs // 25,
            )
            for flags in (["-n"], [], [])
        )
    return (
        {"dry run, s": dry.seconds, "dry run, MB": dry.peak_mb}
        | {"run, s": real.seconds, "CPU ms / graph": 1000 * real.cpu_seconds / graphs}
        | {"largest process, MB": real.peak_mb, "second run, s": again.seconds}
    )
