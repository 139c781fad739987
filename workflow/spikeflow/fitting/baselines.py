"""The two classic generative models of brain graphs (Betzel et al., NeuroImage 124, 2016).

Both draw edges one by one without replacement, and return them in that order, the lower region
first. With one seed, the first edges of a sample are the sample for that smaller count.
"""

import math
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np
from numba import uint64
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform

from spikeflow.basics.errors import InputError
from spikeflow.basics.streams import FIT_DRAWS
from spikeflow.kernel.jit import kernel, rare_step, step
from spikeflow.kernel.random import generator, stream_keys, uniform
from spikeflow.network.positions import checked_positions

MAX_REGIONS = 5_000  # both models hold a number for every pair
MATCHING_OFFSET = 1e-5  # added to the matching index, so that every pair can be drawn
# Weights are centred on 1. Within this span, neither their sum nor a draw leaves a float's range.
_MAX_DECADES = 570
_SPATIAL, _MATCHING = 0, 1

Edges = tuple[np.ndarray, np.ndarray]


def spatial_edges(positions: ArrayLike, edges: int, eta: float, seed: int) -> Edges:
    """Draw edges one by one with weight d^eta, where d is their length.

    Args:
        positions: A row of coordinates for each region, of which there may be 5,000.
        edges: How many to draw.
        eta: The more negative, the more short edges are favoured.

    Returns:
        Two arrays with the edges' ends, the lower region first, in the order of drawing.
    """
    distance, regions = _distances(positions, edges, eta=eta)
    # Each pair waits an exponential time at the rate of its weight, and they come in that order.
    # Logarithms keep any eta in range.
    wait = generator(seed, FIT_DRAWS, _SPATIAL).standard_exponential(len(distance))
    time = np.log(wait, out=wait) - eta * np.log(distance)
    drawn = np.argpartition(time, edges - 1)[:edges] if edges else np.empty(0, np.int64)
    return _ends(drawn[np.argsort(time[drawn])], regions)


def matching_edges(positions: ArrayLike, edges: int, eta: float, gamma: float, seed: int) -> Edges:
    """Draw edges one by one with weight d^eta · (K + 1e-5)^gamma, where d is their length.

    K is the pair's matching index in the graph so far: twice their common neighbours over the sum
    of their degrees, or 0.

    Args:
        positions: A row of coordinates for each region, of which there may be 5,000.
        edges: How many to draw.
        eta: The more negative, the more short edges are favoured.
        gamma: The greater, the more pairs with common neighbours are favoured.

    Returns:
        Two arrays with the edges' ends, the lower region first, in the order of drawing.
    """
    distance, regions = _distances(positions, edges, eta=eta, gamma=gamma)
    source, target = np.empty((2, edges), np.int64)
    if not edges:
        return source, target
    nearest, farthest = distance.min(), distance.max()
    decades = abs(eta) * math.log10(farthest / nearest) - abs(gamma) * math.log10(MATCHING_OFFSET)
    if decades > _MAX_DECADES:
        raise InputError(
            f"eta {eta:g} and gamma {gamma:g} give weights that differ by a factor of "
            f"1e{decades:.0f} at these positions; the limit is 1e{_MAX_DECADES}, so use values "
            "nearer to 0"
        )
    distance /= math.sqrt(nearest) * math.sqrt(farthest)
    most_neighbours = min(regions - 1, edges)
    growth = _Growth(
        closeness=squareform(np.power(distance, eta, out=distance)),
        affinity=np.empty((most_neighbours + 1) ** 2),
        common=np.zeros((regions, regions), np.uint16),
        neighbour=np.empty((regions, most_neighbours), np.uint16),
        degree=np.zeros(regions, np.uint32),
        changed=np.arange(regions),
        bound=np.empty(regions),
        running=np.empty(regions),
    )
    _grow(growth, float(gamma), stream_keys(seed, FIT_DRAWS, _MATCHING)[0], source, target)
    return source, target


def _distances(positions: Any, edges: int, **exponents: float) -> tuple[np.ndarray, int]:
    """Check the arguments. Return the distance of each pair, and the number of regions."""
    points = checked_positions(positions)
    regions, pairs = len(points), math.comb(len(points), 2)
    if regions > MAX_REGIONS:
        raise InputError(
            f"the spatial and matching models take at most {MAX_REGIONS:,} regions, not {regions:,}"
        )
    if not isinstance(edges, Integral) or not 0 <= edges <= pairs:
        raise InputError(
            f"edges: {edges} is not allowed; use a whole number from 0 to {pairs:,}, "
            f"the number of pairs of {regions:,} regions"
        )
    for name, value in exponents.items():
        if not isinstance(value, Real) or not math.isfinite(value):
            raise InputError(f"{name}: {value!r} is not allowed; use a finite number")
    distance = pdist(points)
    if pairs and distance.min() == 0:
        u, v = _ends(distance.argmin(keepdims=True), regions)
        raise InputError(
            f"regions {u[0]} and {v[0]} (counting from 0) are at the same position; the spatial "
            "and matching models need a distance above 0 between every two"
        )
    if pairs and distance.max() == math.inf:
        raise InputError("positions are too large to measure distances; use a larger unit")
    return distance, regions


def _ends(pair: np.ndarray, regions: int) -> Edges:
    """The two regions of pairs that are numbered as by `pdist`."""
    u = np.arange(regions)
    first_pair = u * (2 * regions - u - 1) // 2
    source = first_pair.searchsorted(pair, "right") - 1
    return source, pair - first_pair[source] + source + 1


class _Growth(NamedTuple):
    """A matching graph as it grows.

    A new edge changes only the weights of the pairs that hold one of its ends. So a pair belongs to
    whichever of its regions changed last, and the two ends sum their pairs afresh. The others have
    only lost pairs: their old sums stay as upper bounds, and a draw that lands in the excess is
    rejected. That is exact, takes O(N) for each edge, and never subtracts.
    """

    closeness: np.ndarray  # d^eta, or 0 for a pair that cannot be drawn
    affinity: np.ndarray  # (K + offset)^gamma, at `_affinity_place`
    common: np.ndarray  # each pair's number of common neighbours
    neighbour: np.ndarray
    degree: np.ndarray
    changed: np.ndarray  # when each region last changed; no two are equal
    bound: np.ndarray  # at least the weight of each region's pairs
    running: np.ndarray  # the running sum that is being drawn from


@kernel
def _grow(growth: _Growth, gamma: float, key: int, source: np.ndarray, target: np.ndarray) -> None:
    regions, draws = len(growth.degree), 0
    tabulated = _tabulate(growth, gamma, 0, 0)
    for u in range(regions):
        _weigh_pairs(growth, u)
    for edge in range(len(source)):
        u, v, draws = _draw_pair(growth, key, draws)
        source[edge], target[edge] = min(u, v), max(u, v)
        for order, (end, other) in enumerate(((u, v), (v, u))):
            _attach(growth, end, other)
            growth.changed[end] = regions + 2 * edge + order
            tabulated = _tabulate(growth, gamma, tabulated, 2 * np.int64(growth.degree[end]))
        _weigh_pairs(growth, u)
        _weigh_pairs(growth, v)


@step
def _draw_pair(growth: _Growth, key: int, draws: int) -> tuple[int, int, int]:
    """A pair, by its weight, and the number of random draws used so far."""
    while True:
        everything = 0.0
        for u in range(len(growth.bound)):
            everything += growth.bound[u]
            growth.running[u] = everything
        u = _first_reaching(growth.running, uniform(key, draws) * everything)
        mark = uniform(key, draws + 1) * growth.bound[u]
        draws += 2
        _weigh_pairs(growth, u)
        if mark <= growth.bound[u]:
            return u, _first_reaching(growth.running, mark), draws


@rare_step
def _weigh_pairs(growth: _Growth, region: int) -> None:
    """Sum the weights of the region's own pairs into `running`, which makes its bound tight."""
    u, weight = uint64(region), 0.0
    degree, changed = growth.degree[u], growth.changed[u]
    for v in range(uint64(len(growth.degree))):
        place = _affinity_place(degree + growth.degree[v], growth.common[u, v])
        weight += growth.closeness[u, v] * growth.affinity[place] * (growth.changed[v] < changed)
        growth.running[v] = weight
    growth.bound[u] = weight


@step
def _attach(growth: _Growth, end: int, other: int) -> None:
    """Make `other` a neighbour of `end`, which it then shares with the earlier ones."""
    for k in range(growth.degree[end]):
        earlier = growth.neighbour[end, k]
        growth.common[other, earlier] += 1
        growth.common[earlier, other] += 1
    growth.neighbour[end, growth.degree[end]] = other
    growth.degree[end] += 1
    growth.closeness[end, other] = 0


@step
def _affinity_place(degrees: int, common: int) -> int:
    """Each sum of two degrees has a place for 0 to half as many common neighbours."""
    after = uint64(degrees) + uint64(1)
    return (after * after >> uint64(2)) + uint64(common)


@step
def _tabulate(growth: _Growth, gamma: float, first: int, last: int) -> int:
    """Fill `affinity` for the sums of degrees `first` to `last`. Return the first still missing."""
    for degrees in range(first, last + 1):
        for common in range(degrees // 2 + 1):
            index = 2 * common / max(degrees, 1)
            centred = (index + MATCHING_OFFSET) / math.sqrt(MATCHING_OFFSET)
            growth.affinity[_affinity_place(degrees, common)] = centred**gamma
    return max(first, last + 1)


@step
def _first_reaching(running: np.ndarray, mark: float) -> int:
    """Where a running sum reaches a mark above 0, which is never at a term of 0."""
    short = 0
    for index in range(len(running)):  # vectorised, this beats a binary search's branches
        short += running[index] < mark
    return short
