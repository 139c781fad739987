"""Threshold a stored run's flow."""

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import GRAPH
from spikeflow.graph.threshold import edges_to_keep, greatest_flows, kept_flow
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import read_arrays
from spikeflow.storage.schemas import EDGES


def compute(task: Task) -> dict[str, Result]:
    """The spike-flow graph."""
    record, (source, target, *directions) = task.inputs.shared(
        "flow", lambda file: read_arrays(file, "source", "target", "forward", "backward")
    )
    axes = task.axes(GRAPH)
    if axes["keep"] is None:
        keep, flow = kept_flow(axes["threshold"], *directions)
    else:
        flow = directions[0] + directions[1]
        keep = greatest_flows(flow, edges_to_keep(axes["keep"], record["neurons"]), task.run_seed)
        flow = flow[keep]
    kept = {"source": source[keep], "target": target[keep], "flow": flow}
    return {"graph": Result(table_of(EDGES, kept), record["neurons"])}
