"""Threshold a stored run's flow."""

from pathlib import Path

import numpy as np

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import GRAPH
from spikeflow.graph.threshold import kept_flow
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import provenance, read_array
from spikeflow.storage.schemas import EDGES


def compute(task: Task) -> dict[str, Result]:
    """The spike-flow graph."""
    neurons, flows = task.inputs.shared("flow", _read)
    keep, flow = kept_flow(task.axes(GRAPH)["threshold"], flows["forward"], flows["backward"])
    kept = {"flow": flow} | {end: flows[end][keep] for end in ("source", "target")}
    return {"graph": Result(table_of(EDGES, kept), neurons)}


def _read(file: Path) -> tuple[int, dict[str, np.ndarray]]:
    names = ("source", "target", "forward", "backward")
    return provenance(file)["neurons"], {name: read_array(file, name) for name in names}
