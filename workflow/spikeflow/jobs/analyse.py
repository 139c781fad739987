"""Call an analysis, built in or a user's, with what the names of its arguments ask for."""

from collections.abc import Callable
from importlib import import_module
from typing import Any

from spikeflow.basics.parameters import AXES, GRAPH
from spikeflow.graph.flow import flow_graph
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.stored import Stored
from spikeflow.sweep.points import UNSPOKEN, point_of


def compute(task: Task) -> dict[str, Result]:
    """The analysis's table for one folder."""
    stage, stored = task.stage, Stored(task.inputs, task.threads)
    assert stage.signature
    arguments = {name: _ARGUMENTS[name](stored, task) for name in stage.signature.arguments}
    # By name, so that the method of one analysis does not depend on the code of the others.
    module, name = stage.code[-1]
    function = getattr(import_module(module), name)
    table = function(task, arguments) if stage.users_file else function(**arguments)
    return {stage.name: Result(table)}


def _directed_graph(stored: Stored, task: Task) -> Any:
    if "directions" in task.inputs:
        return stored.directed
    axes = task.axes(GRAPH)
    return flow_graph(stored.run, **axes, directed=True, seed=task.run_seed, threads=task.threads)


def _parameters(_: Stored, task: Task) -> dict[str, Any]:
    point = point_of(task.folder)
    if "seed" not in point:  # a compared graph
        return point
    point = UNSPOKEN | point
    idle = [axis.name for axis in AXES if axis.level > task.stage.level or not axis.applies(point)]
    return {name: value for name, value in point.items() if name not in idle}


_ARGUMENTS: dict[str, Callable[[Stored, Task], Any]] = {
    "graph": lambda stored, _: stored.graph,
    "weighted_graph": lambda stored, _: stored.weighted_graph,
    "directed_graph": _directed_graph,
    "run": lambda stored, task: stored.run if "flow" in task.inputs else None,
    "network": lambda stored, task: stored.network if "synapses" in task.inputs else None,
    "positions": lambda stored, _: stored.positions,
    "labels": lambda stored, _: stored.labels,
    "parameters": _parameters,
    "seed": lambda _, task: task.seed,
    "threads": lambda _, task: task.threads,
    "precision": lambda _, task: task.precision,
}
