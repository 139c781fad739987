"""The time, memory and disk that a stage needs in one folder, estimated from its parameters."""

import math
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from spikeflow.basics.amounts import as_time
from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS, MAX_RUN_DAYS, MAX_SWEEP_YEARS, MAX_SYNAPSES
from spikeflow.basics.model import MAX_ITERATIONS_PER_CHARGE
from spikeflow.basics.shapes import Law, expected_size, law_of
from spikeflow.sweep.fit_entries import SPIKE_FLOW
from spikeflow.sweep.fits import Fit, graphs_of, grid_points
from spikeflow.sweep.points import Point
from spikeflow.sweep.settings import precision_for
from spikeflow.sweep.stages import STAGES, Stage


class Load(NamedTuple):
    """The expected size of a network, and the transfers of a run on it."""

    neurons: float
    synapses: float
    transfers: float = 0
    file_bytes: float = 0  # of a user's file, which may hold other subjects too
    is_idle: bool = False  # the run needs no engine


class _Cost(NamedTuple):
    """Fitted to measured runs; the benchmarks print how well."""

    start_mb: float
    bytes_per_synapse: float
    milliseconds: float  # however small the network
    microseconds_per_synapse: float
    disk_per_synapse: float = 0
    most_threads: int = 1


_IMPORT = _Cost(350, 300, 6, 2, 5)
_IDLE = _Cost(200, 15, 2, 0.05, 2.3)
_COSTS = {
    "generate": _Cost(300, 28, 2, 0.2, 5.2, 4),
    "import_network": _IMPORT,
    "import_graph": _IMPORT,
    "simulate": _Cost(560, 58, 6, 0.5, 3.7, 2),
    "extract": _Cost(250, 36, 0.8, 0.07, 2.3),
    "path_lengths": _Cost(320, 20, 2.3, 0.06, 0, 32),
    "diameter": _Cost(200, 0, 1, 0),
    "clustering": _Cost(320, 32, 1.7, 0.08, 0.1, 8),
    "analyse": _Cost(450, 220, 30, 1, 0, 8),
    "cores": _Cost(320, 45, 1.5, 0.05),
    "assortativity": _Cost(320, 45, 1.5, 0.05),
    "betweenness": _Cost(450, 100, 3, 8, 0, 8),
    "communities": _Cost(450, 220, 30, 5, 0, 8),
    "rich_club": _Cost(450, 220, 500, 3, 0, 8),
    "hubs": _Cost(450, 120, 4, 0.3),
    "percolation": _Cost(450, 120, 4, 0.4),
    "small_world": _Cost(450, 220, 20, 10, 0, 8),
    "fit": _Cost(900, 0, 100, 0.7, 0, 8),
    "export": _Cost(400, 150, 3, 3, 190),
    "scaling": _Cost(700, 0, 20_000, 0),
}
_BYTES_PER_NEURON = 1000
_SECONDS_PER_TRANSFER = 1.3e-7  # in a network that fits the CPU's cache
_NEURONS_PER_SLOWDOWN, _MOST_SLOWDOWN = 300_000, 6
_USUAL_DEGREE, _DEGREE_PER_SLOWDOWN = 150, 70  # from the mean-field model
_TRANSFERS_PER_CHARGE = 6
_SECONDS_PER_SYNAPSE_AND_SOURCE = 1e-11
_FILE_BYTES_PER_NUMBER = 6
_BYTES_PER_FILE_BYTE = 3
_DISK_BLOCK = 4096
_DAY = 86_400


def seconds(stage: Stage, load: Load, config: Mapping[str, Any]) -> float:
    """On one thread."""
    total = _seconds_by_size(stage, load)
    if stage.samples_paths:
        precision = precision_for(int(load.neurons), config)
        sources = min(load.neurons, 0.02 / precision**2) if precision else load.neurons
        total += _SECONDS_PER_SYNAPSE_AND_SOURCE * load.synapses * sources
    if stage.name == "fit":
        total += _SECONDS_PER_TRANSFER * load.transfers
    return simulation_seconds(load) if stage.name == "simulate" else total


def simulation_seconds(load: Load) -> float:
    """On one thread."""
    slowdown = min(1 + load.neurons / _NEURONS_PER_SLOWDOWN, _MOST_SLOWDOWN)
    degree = 2 * load.synapses / max(load.neurons, 1)
    slowdown *= 1 + max(degree - _USUAL_DEGREE, 0) / _DEGREE_PER_SLOWDOWN
    transfers = _SECONDS_PER_TRANSFER * slowdown * load.transfers
    return _seconds_by_size(STAGES["simulate"], load) + transfers


def memory_mb(stage: Stage, load: Load) -> int:
    """The peak of the job's process."""
    cost = _cost(stage, load)
    arrays = cost.bytes_per_synapse * load.synapses
    if stage.job in ("simulate", "path_lengths", "analyse"):
        arrays += _BYTES_PER_NEURON * load.neurons
    if cost is _IMPORT:
        arrays = max(arrays, _BYTES_PER_FILE_BYTE * load.file_bytes)
    return math.ceil(cost.start_mb + arrays / 2**20)


def disk_bytes(stage: Stage, load: Load) -> float:
    """Of the stage's files."""
    return _cost(stage, load).disk_per_synapse * load.synapses + _DISK_BLOCK * len(stage.writes)


def most_threads(stage: Stage) -> int:
    """More would not make the stage faster."""
    return _cost(stage).most_threads


def size_arguments(point: Point) -> tuple[str, float, Law, float, int | None]:
    """Those of `expected_size` and `check_size`, for a generated network."""
    law = law_of(**{key: point[key] for key in ("law", "alpha", "decay_length") if key in point})
    return point["geometry"], point["radius"], law, point.get("density", 0), point["neuron_count"]


def load_of_model(point: Point) -> Load:
    """The expected size of a generated network."""
    return Load(*expected_size(*size_arguments(point)))


def loads_of_files(entries: Mapping[str, Mapping[str, Any]]) -> dict[str, Load]:
    """Guesses from the files' lengths. If one is too low, a cluster's retry gets more."""
    subjects: dict[str, int] = {}  # in each file
    for entry in entries.values():
        subjects[entry["file"]] = max(subjects.get(entry["file"], 1), entry.get("subject", 1))
    loads = {}
    for name, entry in entries.items():
        path = Path(entry["file"])
        length = path.stat().st_size if path.exists() else 0
        numbers = length / subjects[entry["file"]] / _FILE_BYTES_PER_NUMBER
        if entry.get("format") == "coordinates":
            neurons, synapses = numbers / 4, numbers * 18
        elif entry.keys() & {"threshold", "keep", "subject"}:  # most likely a full matrix
            neurons, synapses = math.sqrt(numbers), numbers / 2 * entry.get("keep", 0.5)
        else:
            neurons, synapses = numbers / 10, numbers
        loads[name] = Load(min(neurons, MAX_NEURONS), min(synapses, MAX_SYNAPSES), 0, length)
    return loads


def run_load(network: Load, point: Point) -> Load:
    """A cold run moves each unit a few times. A warm one accepts a share of all its iterations."""
    charge = network.neurons * (point["charge"] + point["charge_sd"])
    frozen = point["iterations"] == "frozen"
    iterations = MAX_ITERATIONS_PER_CHARGE * charge if frozen else point["iterations"]
    weight = math.hypot(point["weight_mean"], point["weight_sd"])
    coldness = point["beta"] * weight if weight else 0
    warmth = 1 / (1 + 30 * coldness)
    transfers = min(iterations, _TRANSFERS_PER_CHARGE * charge + warmth * iterations)
    is_idle = point["iterations"] == 0 and point["charge_sd"] == 0
    return network._replace(transfers=transfers, is_idle=is_idle)


def fit_load(fit: Fit, entries: Mapping[str, Any], loads: Mapping[str, Load]) -> Load:
    """Its synapses are the edges of all graphs that it measures, and its transfers those of its
    fresh runs. Observed graphs with the same `keep` share a model's graph."""
    names, points = graphs_of(fit), list(grid_points(fit))
    cuts = {entries[name].get("keep", name): loads[name] for name in names}.values()
    fresh = fit["fresh_runs"] * min(len(names), len(points))
    edges = (len(points) * fit["replicates"] + fresh) * sum(load.synapses for load in cuts)
    one = loads[names[0]]
    transfers = run_load(one, points[0]).transfers if fit["model"] == SPIKE_FLOW else 0
    return Load(one.neurons, edges, fresh * transfers)


def check_time(longest: float, folder: str, total: float) -> None:
    """Refuse simulations that could never finish. The longest is that in `folder`."""
    if longest > MAX_RUN_DAYS * _DAY:
        raise InputError(
            f"one simulation would take about {as_time(longest)} of CPU time, and "
            f"the limit is {MAX_RUN_DAYS} days; lower its charge, iterations or radius: {folder}"
        )
    if total > MAX_SWEEP_YEARS * 365 * _DAY:
        raise InputError(
            f"the sweep would take about {as_time(total)} of CPU time, and the limit is "
            f"{MAX_SWEEP_YEARS} years; lower its charge, iterations, radius or replicates"
        )


def _cost(stage: Stage, load: Load | None = None) -> _Cost:
    if load and load.is_idle and stage.name == "simulate":
        return _IDLE
    return _COSTS.get(stage.name) or _COSTS[stage.job]


def _seconds_by_size(stage: Stage, load: Load) -> float:
    cost = _cost(stage, load)
    return 1e-3 * cost.milliseconds + 1e-6 * cost.microseconds_per_synapse * load.synapses
