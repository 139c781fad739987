"""One job through Python, the command and the workflow, and the first job on a new machine."""

import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv
import scipy.sparse as sp

import spikeflow as sf
from common import Options, in_turn, show
from processes import cost_of, workflow

_MEASURE = """
import sys, spikeflow as sf
graph = sf.read_network(sys.argv[1], measure_only=True).weights
sf.path_lengths(graph), sf.clustering(graph)
"""
_SIMULATE = """
import numpy as np, spikeflow as sf
sf.simulate(np.array([[0, -1], [-1, 0]]))
"""


def main(options: Options) -> None:
    """From an edge list to its paths and clustering, each in a new process."""
    rows = []
    for radius in (2, 15):
        upper, file = sp.triu(sf.generate(radius).weights), options.work / f"edges-{radius}.csv"
        pyarrow.csv.write_csv(pa.table({"source": upper.row, "target": upper.col}), file)
        calls = {
            "Python, s": partial(cost_of, ["-c", _MEASURE, str(file)], options.work),
            "command, s": partial(cost_of, ["-m", "spikeflow", "measure", str(file)], options.work),
            "workflow, s": partial(_compare, file),
        }
        calls["command, s"]()  # compiling is not timed
        times = {
            name: seconds
            for name, (seconds, _) in zip(calls, in_turn(*calls.values()), strict=True)
        }
        rows.append({"nodes": upper.shape[0], "edges": upper.nnz} | times)
    show("Measuring an edge list", rows)


def compiling(options: Options) -> None:
    """A first simulation, less the same with its code compiled."""
    (first, _), (later, _) = in_turn(
        _first_simulation, partial(cost_of, ["-c", _SIMULATE], options.work)
    )
    show("Compiling the engine", [{"seconds": first - np.median(later)}])


def _compare(file: Path) -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return workflow(folder, "comparison", generate=False, compare=file)


def _first_simulation() -> Any:
    with tempfile.TemporaryDirectory() as folder:
        return cost_of(["-c", _SIMULATE], folder, NUMBA_CACHE_DIR=folder)
