"""Generate a structural network."""

import numpy as np
from numpy.typing import ArrayLike

from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.basics.shapes import check_size, law_of
from spikeflow.graph.csr import sources_of
from spikeflow.graph.pairs import pair_keys, upper_of
from spikeflow.network.geometry import place_neurons
from spikeflow.network.positions import checked_positions
from spikeflow.network.result import Network
from spikeflow.network.size import check_wiring
from spikeflow.network.tree import build_tree
from spikeflow.network.weights import draw_weights
from spikeflow.network.wiring import draw_synapses

# The least memory that each function needs, for each synapse. Renumbering takes the difference.
_BYTES_TO_GENERATE, _BYTES_TO_WIRE = 12, 36


def generate(
    radius: float,
    alpha: float = -2.5,
    *,
    law: str = DEFAULT["law"],
    decay_length: float = DEFAULT["decay_length"],
    density: float = DEFAULT["density"],
    neuron_count: int | str | None = DEFAULT["neuron_count"],
    weight_mean: float = DEFAULT["weight_mean"],
    weight_sd: float = DEFAULT["weight_sd"],
    geometry: str = DEFAULT["geometry"],
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
) -> Network:
    """Place neurons at random, and join them by Eq. 1: the closer, the likelier.

    Neighbours in space get close numbers.

    Args:
        radius: The radius of the shape, or half the side of a cube or square.
        alpha: Beyond distance 1, two neurons at distance d are joined with probability d^alpha.
        law: `power` for that rule, or `exponential` for exp(−(d − 1) / decay_length).
        decay_length: For the exponential law, the distance over which the chance falls by a factor
            of e.
        density: The mean number of neurons per unit of length, area or volume.
        neuron_count: An exact number of neurons, in place of a Poisson number at `density`.
        weight_mean: The mean of the normal distribution of weights.
        weight_sd: Its standard deviation.
        geometry: `sphere`, `ball`, `cube`, `disc`, `square` or `circle`.

    Returns:
        The network. Pass its `weights` to `simulate`.
    """
    geometry, radius, density, count, seed = checked_values(
        geometry=geometry, radius=radius, density=density, neuron_count=neuron_count, seed=seed
    )
    wiring = law_of(*checked_values(law=law, alpha=alpha, decay_length=decay_length))
    mean, sd = checked_values(weight_mean=weight_mean, weight_sd=weight_sd)
    check_size(geometry, radius, wiring, density, count)
    tree = build_tree(place_neurons(geometry, radius, density, count, seed), threads)
    check_wiring(tree, wiring, _BYTES_TO_GENERATE)
    upper = draw_synapses(tree, wiring, seed, threads)
    weights = draw_weights(len(upper.neighbour), mean, sd, seed, threads)
    return Network(upper, weights, tree.points, threads=threads)


def wire(
    positions: ArrayLike,
    alpha: float = -2.5,
    *,
    law: str = DEFAULT["law"],
    decay_length: float = DEFAULT["decay_length"],
    weight_mean: float = DEFAULT["weight_mean"],
    weight_sd: float = DEFAULT["weight_sd"],
    scale: float = DEFAULT["scale"],
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
) -> Network:
    """Join neurons at given positions by Eq. 1. The other arguments are those of `generate`.

    Args:
        positions: A row of 1 to 3 coordinates for each neuron.
        scale: The distance, in their unit, that counts as 1. Closer neurons are always joined.

    Returns:
        The network, with its neurons in the order of `positions`.
    """
    wiring = law_of(*checked_values(law=law, alpha=alpha, decay_length=decay_length))
    mean, sd, seed = checked_values(weight_mean=weight_mean, weight_sd=weight_sd, seed=seed)
    (scale,) = checked_values(scale=scale)
    points = checked_positions(positions)
    tree = build_tree(points / scale, threads)
    check_wiring(tree, wiring, _BYTES_TO_WIRE)
    drawn = draw_synapses(tree, wiring, seed, threads)
    u, v = tree.order[sources_of(drawn.start)], tree.order[drawn.neighbour]
    upper = upper_of(np.sort(pair_keys(u, v)), len(points))
    return Network(upper, draw_weights(len(u), mean, sd, seed, threads), points, threads=threads)
