"""Threads, memory and run time of each job, estimated from its parameters."""

import math
from pathlib import Path
from typing import NamedTuple

from spikeflow.basics.shapes import Size, expected_size
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.points import RUN, Point, point_of


class Cost(NamedTuple):
    """Fitted to measured runs; benchmarks/stages.py checks the fit."""

    start_mb: float
    bytes_per_synapse: float
    microseconds_per_synapse: float


_COSTS = {
    "generate": Cost(300, 40, 0.3),
    "import": Cost(300, 300, 2),
    "simulate": Cost(480, 95, 0.5),
    "extract": Cost(200, 45, 0.3),
    "path_lengths": Cost(320, 45, 0.3),
    "clustering": Cost(320, 45, 0.3),
    "analysis": Cost(450, 220, 10),
    "export": Cost(400, 150, 3),
    "scaling": Cost(700, 0, 0),
    "small": Cost(450, 0, 0),
}
_BYTES_PER_NEURON = 1000
_SECONDS_PER_TRANSFER = 2.5e-7
_TRANSFERS_PER_CHARGE = 6
_SECONDS_PER_SYNAPSE_AND_SOURCE = 1.2e-11
_SLOW_NODE = 4  # run times allow for a node this much slower than the benchmark's
_LEAST_MINUTES = 5  # start-up and compilation
_FILE_BYTES_PER_SYNAPSE = 6
_WORTH_A_THREAD = 5  # seconds
_SHORT = 20  # seconds
_MOST_THREADS = {"simulate": 2, "generate": 4, "path_lengths": 32, "clustering": 8, "analysis": 8}


class Estimates:
    """Estimates for the jobs of one sweep. A job is named by its stage and its folder."""

    def __init__(self, sweep: Sweep, cores: int) -> None:
        self._config, self._cores = sweep.config, cores
        self._sizes: dict[str, tuple[Point, Size]] = {}
        self._total = sum(self.seconds("simulate", folder) for folder in sweep.folders(RUN))

    def seconds(self, stage: str, folder: str) -> float:
        """On one thread."""
        point, size = self._size(folder)
        seconds = _COSTS[stage].microseconds_per_synapse * 1e-6 * size.synapses
        if stage == "path_lengths":
            exact = size.neurons <= self._config["exact_paths_up_to"]
            sources = (
                size.neurons
                if exact
                else min(size.neurons, 0.02 / self._config["path_precision"] ** 2)
            )
            seconds += _SECONDS_PER_SYNAPSE_AND_SOURCE * size.synapses * sources
        if stage == "simulate":
            seconds += _SECONDS_PER_TRANSFER * _transfers(point, size)
        return seconds

    def threads(self, stage: str, folder: str) -> int:
        """More than one only for a job that would otherwise keep the rest of the cores waiting.

        Jobs side by side use cores better than threads do, and a simulation gains from two only.
        """
        fair_share = max(self._total / self._cores, _WORTH_A_THREAD)
        if stage != "simulate":  # these come before or after a simulation, on its path
            fair_share = max(fair_share / 100, _WORTH_A_THREAD)
        return min(math.ceil(self.seconds(stage, folder) / fair_share) or 1, _MOST_THREADS[stage])

    def is_short(self, stage: str, folder: str) -> bool:
        """Whether the job is too short to deserve a place of its own in a cluster's queue."""
        return self.seconds(stage, folder) < _SHORT

    def priority(self, folder: str) -> float:
        """From 0 to 1000, by the size of the network, so that the longest chains start first."""
        return 1000 * min(math.sqrt(self._size(folder)[1].synapses / 1e8), 1)

    def mem_mb(self, stage: str, folder: str | None, attempt: int) -> int:
        """Doubles on each retry."""
        cost, size = _COSTS[stage], self._size(folder)[1] if folder else Size(0, 0)
        arrays = cost.bytes_per_synapse * size.synapses
        arrays += (
            _BYTES_PER_NEURON * size.neurons * (stage in ("simulate", "path_lengths", "analysis"))
        )
        return math.ceil(cost.start_mb + arrays / 2**20) * 2 ** (attempt - 1)

    def minutes(self, stage: str, folder: str | None, attempt: int) -> int:
        """Doubles on each retry."""
        seconds = self.seconds(stage, folder) if folder else 0
        return math.ceil(_LEAST_MINUTES + _SLOW_NODE * seconds / 60) * 2 ** (attempt - 1)

    def _size(self, folder: str) -> tuple[Point, Size]:
        if folder not in self._sizes:
            point = point_of(folder)
            if "radius" in point:
                size = expected_size(
                    *(point[key] for key in ("geometry", "radius", "alpha", "density"))
                )
            else:
                options = self._config["compare" if folder.startswith("compare") else "networks"]
                size = _size_of_file(options[point["network"]])
            self._sizes[folder] = point, size
        return self._sizes[folder]


def _transfers(point: Point, size: Size) -> float:
    """A cold run moves each unit a few times. A warm one accepts a share of all its iterations."""
    charge = size.neurons * (point["charge"] + point["charge_sd"])
    iterations = 2000 * charge if point["iterations"] == "frozen" else point["iterations"]
    warmth = 1 / (1 + (30 * point["beta"] * point["weight_sd"] if point["weight_sd"] else 0))
    return min(iterations, _TRANSFERS_PER_CHARGE * charge + warmth * iterations)


def _size_of_file(options: dict[str, str]) -> Size:
    """A guess from the file's length. If it is too low, the retry gets more."""
    rows = Path(options["file"]).stat().st_size / _FILE_BYTES_PER_SYNAPSE
    return (
        Size(rows / 4, rows * 18)
        if options.get("format") == "coordinates"
        else Size(rows / 10, rows)
    )
