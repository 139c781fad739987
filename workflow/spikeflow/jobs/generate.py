"""Generate a network."""

from spikeflow.basics.parameters import GENERATED, NETWORK
from spikeflow.jobs.network_files import network_files
from spikeflow.jobs.task import Task
from spikeflow.network.generate import generate
from spikeflow.storage.content import Result


def compute(task: Task) -> dict[str, Result]:
    """The neurons and their synapses."""
    return network_files(
        generate(**task.axes(NETWORK, GENERATED), seed=task.seed, threads=task.threads)
    )
