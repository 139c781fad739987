"""Turn a user's file into a network to simulate on."""

from dataclasses import replace
from typing import Any

from spikeflow.basics.parameters import NETWORK, WIRED
from spikeflow.jobs.network_files import network_files
from spikeflow.jobs.task import Task
from spikeflow.network.generate import wire
from spikeflow.storage.content import Result
from spikeflow.sweep.config import origin_of
from spikeflow.user_files.read import read_network

# The positions and labels of the file that this job read last.
_seen: dict[str, tuple[Any, list[str] | None]] = {}


def compute(task: Task) -> dict[str, Result]:
    """The neurons and their synapses."""
    origin, source = origin_of(task.source), repr(task.source)
    axes: dict[str, Any] = {"seed": task.seed, "threads": task.threads}
    axes |= task.axes(NETWORK, origin)
    # Reading coordinates takes longer than wiring them. At scale 1, it also checks their unit.
    if source in _seen and origin == WIRED and axes["scale"] != 1:
        positions, labels = _seen[source]
        return network_files(replace(wire(positions, **axes), labels=labels))
    network = read_network(**task.source, **axes)
    if source not in _seen:
        task.say(str(network.reading))
        _seen.clear()
        _seen[source] = network.positions, network.labels
    return network_files(network)
