"""Turn a user's file into a graph to measure."""

import pyarrow as pa

from spikeflow.basics.arrow import INT
from spikeflow.jobs.job import Job
from spikeflow.jobs.network_files import write_neurons, write_pairs
from spikeflow.storage.schemas import GRAPH
from spikeflow.user_files.read import read_network


def run(job: Job) -> None:
    """Write neurons.parquet and graph.parquet."""
    network = read_network(**job.settings["source"], threads=job.threads)
    write_neurons(job, network)
    write_pairs(job, "graph", GRAPH, network.upper, flow=pa.nulls(len(network.upper_weights), INT))
