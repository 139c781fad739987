"""Call each analysis on stored results. sweep/stages.py declares the files that each may read."""

from collections.abc import Callable

import pyarrow as pa

from spikeflow.analyses.assortativity import assortativity
from spikeflow.analyses.cores import cores
from spikeflow.analyses.degrees import degrees
from spikeflow.analyses.directed import directed
from spikeflow.analyses.evolution import evolution
from spikeflow.analyses.resilience import resilience
from spikeflow.analyses.small_world import small_world
from spikeflow.analyses.spectrum import spectrum
from spikeflow.basics.parameters import GRAPH
from spikeflow.graph.flow import flow_graph
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.stored import Stored


def _stage(analysis: Callable[[Stored, Task], pa.Table]) -> Callable[[Task], dict[str, Result]]:
    name = analysis.__name__.removeprefix("compute_")
    return lambda task: {name: Result(analysis(Stored(task.inputs, task.threads), task))}


@_stage
def compute_small_world(stored: Stored, task: Task) -> pa.Table:
    structure = stored.weights if "synapses" in task.inputs else None
    return small_world(stored.graph, structure, seed=task.seed, threads=task.threads)


@_stage
def compute_directed(stored: Stored, task: Task) -> pa.Table:
    if "directions" in task.inputs:
        graph = stored.directed
    else:
        graph = flow_graph(stored.run, **task.axes(GRAPH), directed=True, threads=task.threads)
    return directed(graph, precision=task.precision, seed=task.seed, threads=task.threads)


@_stage
def compute_degrees(stored: Stored, _: Task) -> pa.Table:
    return degrees(stored.graph, stored.run, stored.weights)


@_stage
def compute_cores(stored: Stored, _: Task) -> pa.Table:
    return cores(stored.graph)


@_stage
def compute_assortativity(stored: Stored, _: Task) -> pa.Table:
    return assortativity(stored.graph)


@_stage
def compute_spectrum(stored: Stored, task: Task) -> pa.Table:
    # A synapse with no flow adds nothing, so θ = 0 is θ = 1 here.
    threshold = max(task.axes(GRAPH)["threshold"], 1)
    return spectrum(flow_graph(stored.run, threshold, threads=task.threads))


@_stage
def compute_resilience(stored: Stored, task: Task) -> pa.Table:
    return resilience(stored.graph, seed=task.seed, threads=task.threads)


@_stage
def compute_evolution(stored: Stored, task: Task) -> pa.Table:
    return evolution(stored.run, seed=task.seed, threads=task.threads)
