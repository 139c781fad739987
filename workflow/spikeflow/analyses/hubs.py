"""The charge that each neuron gathers in one run. tables/hubs.py compares the runs."""

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import FLOAT, INT, TEXT, columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.dynamics.result import Run
from spikeflow.network.result import Network

NODE = columns(node=INT, label=TEXT, x=FLOAT, y=FLOAT, z=FLOAT)
COLUMNS = columns(NODE, degree=INT, charge_received=INT, final_charge=INT)


def hubs(run: Run, network: Network) -> pa.Table:
    """A row for each neuron: its synapses in the network, the units that arrived over them, and the
    units that it held at the end."""
    upper, nodes = network.upper, len(run.charge)
    if (size := len(upper.start) - 1) != nodes:
        raise InputError(f"the run has {nodes:,} neurons, but the network has {size:,}")
    positions = np.full((nodes, 3), np.nan) if network.positions is None else network.positions
    data = {
        "node": np.arange(nodes),
        "label": [None] * nodes if network.labels is None else list(network.labels),
        "degree": np.diff(upper.start) + np.bincount(upper.neighbour, minlength=nodes),
        "charge_received": run.flow.sum(axis=0),
        "final_charge": run.charge,
    }
    return table_of(COLUMNS, data | dict(zip("xyz", positions.T, strict=True)))
