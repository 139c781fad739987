"""Turn a user's file into a network to simulate on."""

from spikeflow.basics.parameters import NETWORK
from spikeflow.jobs.network_files import network_files
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.sweep.config import origin_of
from spikeflow.user_files.read import read_network

_described: set[str] = set()  # a file is read again for each point and replicate


def compute(task: Task) -> dict[str, Result]:
    """The neurons and their synapses."""
    axes = task.axes(NETWORK, origin_of(task.source))
    network = read_network(**task.source, **axes, seed=task.seed, threads=task.threads)
    if (source := repr(task.source)) not in _described:
        _described.add(source)
        task.say(str(network.reading))
    return network_files(network)
