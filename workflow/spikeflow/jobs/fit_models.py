"""The models of a fit, seeded as the workflow seeds its folders."""

from collections.abc import Callable
from functools import partial

import numpy as np

from spikeflow.basics.parameters import NETWORK, RUN, WIRED, axes_of
from spikeflow.dynamics.simulate import simulate
from spikeflow.fitting.baselines import Edges, matching_edges, spatial_edges
from spikeflow.fitting.samples import at_random, by_flow, in_order
from spikeflow.fitting.search import Model, Sample
from spikeflow.graph.csr import rows_of, sources_of
from spikeflow.graph.mirror import mirror_of
from spikeflow.network.generate import wire
from spikeflow.network.result import Network
from spikeflow.storage.inputs import Inputs
from spikeflow.storage.parquet import read_arrays
from spikeflow.sweep.fit_entries import MATCHING, SPATIAL, SPIKE_FLOW, THINNED
from spikeflow.sweep.fits import Fit, grid_points, sample_point
from spikeflow.sweep.points import Point, axis_values, folder_of, stream_seed


def model_of(fit: Fit, inputs: Inputs, positions: np.ndarray, most_edges: int) -> Model:
    """The spike-flow runs of the grid are read from `inputs`. All else is made when asked for."""
    points = list(grid_points(fit))
    samplers: dict[str, Callable[[np.ndarray, Point], Sample]] = {
        SPIKE_FLOW: partial(_spike_flow, inputs),
        THINNED: _thinned,
        SPATIAL: partial(_drawn, most_edges),
        MATCHING: partial(_drawn, most_edges),
    }
    sample = samplers[fit["model"]]
    return lambda point, replicate: sample(positions, sample_point(fit, points[point], replicate))


def _spike_flow(inputs: Inputs, positions: np.ndarray, point: Point) -> Sample:
    folder = folder_of(point, RUN)
    seed = stream_seed(folder)
    if (stem := f"{folder}/flow") in inputs:
        _, (u, v, forward, backward) = read_arrays(
            inputs[stem], "source", "target", "forward", "backward"
        )
        return by_flow((u, v), forward + backward, seed)
    network = _wired(positions, point)
    dynamics = {axis.name: point[axis.name] for axis in axes_of(RUN)}
    flow = simulate(network.weights, **dynamics, seed=seed, threads=1).flow
    forward, backward = mirror_of(rows_of(flow), 1).gather(flow.data)
    return by_flow(_synapses(network), forward + backward, seed)


def _thinned(positions: np.ndarray, point: Point) -> Sample:
    return at_random(_synapses(_wired(positions, point)), stream_seed(folder_of(point, NETWORK)))


def _drawn(edges: int, positions: np.ndarray, point: Point) -> Sample:
    exponents = {name: point[name] for name in ("eta", "gamma") if name in point}
    draw = matching_edges if "gamma" in exponents else spatial_edges
    seed = stream_seed("+".join(f"{key}={value}" for key, value in sorted(point.items())))
    return in_order(draw(positions, edges, **exponents, seed=seed))


def _wired(positions: np.ndarray, point: Point) -> Network:
    folder = folder_of(point, NETWORK)
    return wire(
        positions, **axis_values(folder, NETWORK, WIRED), seed=stream_seed(folder), threads=1
    )


def _synapses(network: Network) -> Edges:
    return sources_of(network.upper.start), network.upper.neighbour
