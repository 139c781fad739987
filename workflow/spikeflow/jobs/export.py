"""Export a stored graph."""

from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.user_files.graphml import write_graphml


def compute(task: Task) -> dict[str, Result]:
    """This writes its own file, which is too large to hold, and has no numbers of its own."""
    write_graphml(task.inputs.folder, task.inputs.folder / "graph.graphml")
    return {}
