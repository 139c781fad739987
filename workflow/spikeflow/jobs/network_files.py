"""Write the files that list neurons and synapses."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.graph.csr import Rows, sources_of
from spikeflow.jobs.job import Job
from spikeflow.network.result import Network
from spikeflow.storage.schemas import NEURONS, SYNAPSES


def write_pairs(job: Job, stem: str, schema: pa.Schema, upper: Rows, **values: Any) -> None:
    """Write a row for each synapse."""
    ends = {"source": sources_of(upper.start), "target": upper.neighbour.view(np.int32)}
    job.write(stem, schema, ends | values, neurons=len(upper.start) - 1)


def write_neurons(job: Job, network: Network) -> None:
    """Write neurons.parquet."""
    count = len(network.upper.start) - 1
    positions = np.full((count, 3), np.nan) if network.positions is None else network.positions
    labels = network.labels or pa.nulls(count, pa.string())
    job.write("neurons", NEURONS, {"label": labels, **dict(zip("xyz", positions.T, strict=True))})


def write_network(job: Job, network: Network) -> None:
    """Write neurons.parquet and synapses.parquet."""
    write_neurons(job, network)
    write_pairs(job, "synapses", SYNAPSES, network.upper, weight=network.upper_weights)
