"""Threshold a stored run's flow."""

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import GRAPH
from spikeflow.graph.threshold import kept_flow
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import read_arrays
from spikeflow.storage.schemas import EDGES


def compute(task: Task) -> dict[str, Result]:
    """The spike-flow graph."""
    record, (source, target, *directions) = task.inputs.shared(
        "flow", lambda file: read_arrays(file, "source", "target", "forward", "backward")
    )
    keep, flow = kept_flow(task.axes(GRAPH)["threshold"], *directions)
    kept = {"source": source[keep], "target": target[keep], "flow": flow}
    return {"graph": Result(table_of(EDGES, kept), record["neurons"])}
