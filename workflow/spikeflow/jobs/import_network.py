"""Turn a user's file into a network to simulate on."""

from spikeflow.jobs.job import Job
from spikeflow.jobs.network_files import write_network
from spikeflow.user_files.read import read_network


def run(job: Job) -> None:
    """Write neurons.parquet and synapses.parquet."""
    drawn = {key: job.point[key] for key in ("alpha", "weight_sd") if key in job.point}
    write_network(
        job, read_network(**job.settings["source"], **drawn, seed=job.seed, threads=job.threads)
    )
