"""Run the benchmarks: `uv run --extra benchmarks python benchmarks/run.py [PART ...]`."""

import argparse
import random
from collections.abc import Callable
from pathlib import Path

import analyses
import batches
import dynamics
import fit
import fit_sweep
import graphs
import interfaces
import reading
import sweeps
from common import Options, show_machine

PARTS: dict[str, Callable[[Options], None]] = {
    "dynamics": dynamics.main,
    "generation": graphs.generation,
    "paths": graphs.paths,
    "clustering": graphs.clustering,
    "betweenness": graphs.betweenness,
    "reading": reading.main,
    "analyses": analyses.main,
    "small-world": analyses.large_small_world,
    "fit": fit.main,
    "compiling": interfaces.compiling,
    "interfaces": interfaces.main,
    "paper": sweeps.paper,
    "small-runs": batches.beside_the_loop,
    "many-graphs": batches.by_size,
    "fit-sweep": fit_sweep.main,
    "million": sweeps.million,
    "ten-million": sweeps.ten_million,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", choices=PARTS, help="by default all, which takes hours")
    parser.add_argument("--work", type=Path, default="build/benchmarks", help="for stored runs")
    parser.add_argument("--graph", type=Path, action="append", default=[], help="a graph to add")
    parser.add_argument("--fmri", type=Path, help="the folder of `spikeflow example fmri`")
    parser.add_argument("--gnm-python", help="a Python 3.11 with generativenetworkmodels and torch")
    given = parser.parse_args()
    given.work.mkdir(parents=True, exist_ok=True)
    show_machine()
    for part in given.parts or PARTS:
        random.seed(1)  # igraph draws its graphs from this
        PARTS[part](Options(given.work.absolute(), given.graph, given.fmri, given.gnm_python))
