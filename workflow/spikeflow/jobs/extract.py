"""Threshold a stored run's flow."""

from pathlib import Path

import numpy as np

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import GRAPH
from spikeflow.graph.threshold import edges_to_keep, greatest_flows, large_flows
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import read_arrays
from spikeflow.storage.schemas import EDGES


def compute(task: Task) -> dict[str, Result]:
    """The spike-flow graph."""
    neurons, synapses = task.inputs.shared("flow", _two_way)
    axes, flow = task.axes(GRAPH), synapses["flow"]
    if axes["keep"] is None:
        keep = large_flows(flow, axes["threshold"])
    else:
        keep = greatest_flows(flow, edges_to_keep(axes["keep"], neurons), task.run_seed)
    if not keep.all():
        synapses = {name: column[keep] for name, column in synapses.items()}
    return {"graph": Result(table_of(EDGES, synapses), neurons)}


def _two_way(file: Path) -> tuple[int, dict[str, np.ndarray]]:
    record, (source, target, flow, backward) = read_arrays(
        file, "source", "target", "forward", "backward"
    )
    flow += backward
    return record["neurons"], {"source": source, "target": target, "flow": flow}
