"""Generate a network."""

from spikeflow.jobs.job import Job
from spikeflow.jobs.network_files import write_network
from spikeflow.network.generate import generate
from spikeflow.sweep.parameters import NETWORK_AXES


def run(job: Job) -> None:
    """Write neurons.parquet and synapses.parquet."""
    parameters = {axis.name: job.point[axis.name] for axis in NETWORK_AXES}
    write_network(job, generate(**parameters, seed=job.seed, threads=job.threads))
