"""The files that list neurons and synapses."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import table_of
from spikeflow.graph.csr import Rows, sources_of
from spikeflow.network.result import Network
from spikeflow.storage.content import Result
from spikeflow.storage.schemas import NEURONS, SYNAPSES


def pairs_file(schema: pa.Schema, rows: Rows, **values: Any) -> Result:
    """A row for each entry."""
    ends = {"source": sources_of(rows.start), "target": rows.neighbour.view(np.int32)}
    return Result(table_of(schema, ends | values), neurons=len(rows.start) - 1)


def neurons_file(network: Network) -> Result:
    """A row for each neuron."""
    count = len(network.upper.start) - 1
    positions = np.full((count, 3), np.nan) if network.positions is None else network.positions
    labels = network.labels or pa.nulls(count, pa.string())
    return Result(
        table_of(NEURONS, {"label": labels, **dict(zip("xyz", positions.T, strict=True))})
    )


def network_files(network: Network) -> dict[str, Result]:
    """Both files of a network."""
    synapses = pairs_file(SYNAPSES, network.upper, weight=network.upper_weights)
    return {"neurons": neurons_file(network), "synapses": synapses}
