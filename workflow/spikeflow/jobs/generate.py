"""Generate a network."""

from spikeflow.basics.parameters import NETWORK, axes_of
from spikeflow.jobs.job import Job
from spikeflow.jobs.network_files import write_network
from spikeflow.network.generate import generate


def run(job: Job) -> None:
    """Write neurons.parquet and synapses.parquet."""
    parameters = {axis.name: job.point[axis.name] for axis in axes_of(NETWORK)}
    write_network(job, generate(**parameters, seed=job.seed, threads=job.threads))
