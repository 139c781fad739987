"""The distribution of shortest path lengths: over all pairs, or from a sample of sources."""

import math
import threading
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.basics.streams import PATH_SOURCES
from spikeflow.graph.csr import Matrix, checked, rows_of
from spikeflow.kernel.lanes import LANES, WORDS
from spikeflow.kernel.progress import Progress
from spikeflow.kernel.random import generator
from spikeflow.kernel.threads import parallel_map
from spikeflow.measures.bfs import Found, Search, batches
from spikeflow.measures.components import find_components, is_sparse
from spikeflow.measures.diameter import dominating, eccentricity_bounds
from spikeflow.measures.sweeps import is_thin, sweep

CONFIDENCE = 0.95
_PILOT_SOURCES = 2 * LANES
# The most that a sample and the diameter's bounds may cost, as `Found.cost` counts. A clock would
# not give the same twice.
_SAMPLE_BUDGET, _DIAMETER_BUDGET = 2**35, 2**36
_MOST_PER_ROUND = 8 * LANES


@dataclass(frozen=True)
class PathLengths:
    """Ordered pairs by distance. Values about reachable pairs are None where there is none.

    Attributes:
        counts: The pairs at each length. Length 0 is the self-pairs. They are estimates unless
            `exact`.
        unreachable: The pairs without a path.
        components: The number of components; of weak ones, in a directed graph.
        largest_component: Its number of nodes.
        exact: Whether paths were not sampled.
        sources: How many nodes were searched from, or are known to reach nothing.
        eccentricity: Each node's greatest distance to one within reach, or −1 if it was no source.
        average: The mean length over reachable pairs of distinct nodes.
        average_interval: Its 95% confidence interval, which is a point if `exact`.
        diameter_bounds: Proven bounds on the greatest length.
        diameter_pair: Two nodes whose distance is the lower bound.
    """

    counts: np.ndarray
    unreachable: int
    components: int
    largest_component: int
    exact: bool
    sources: int
    eccentricity: np.ndarray = field(repr=False)
    average: float | None
    average_interval: tuple[float, float] | None
    diameter_bounds: tuple[int, int] | None
    diameter_pair: tuple[int, int] | None

    @property
    def diameter(self) -> int | None:
        """The greatest length. None if sampling has left its bounds apart."""
        bounds = self.diameter_bounds
        return bounds[0] if bounds and bounds[0] == bounds[1] else None

    @property
    def reachable_share(self) -> float | None:
        """Of the ordered pairs of distinct nodes."""
        pairs = int(self.counts[0]) * (int(self.counts[0]) - 1)
        return 1 - self.unreachable / pairs if pairs else None

    @property
    def efficiency(self) -> float | None:
        """Global efficiency: the mean of 1 / length, which is 0 for an unreachable pair."""
        pairs = int(self.counts[0]) * (int(self.counts[0]) - 1)
        return (
            math.fsum(self.counts[1:] / np.arange(1, len(self.counts))) / pairs if pairs else None
        )


def path_lengths(
    graph: Matrix,
    *,
    directed: bool = False,
    precision: float | None = None,
    bound_diameter: bool = True,
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
    progress: bool = False,
) -> PathLengths:
    """Count the ordered pairs of nodes at each distance, measured in edges.

    Args:
        graph: A matrix, symmetric unless `directed`. Every nonzero entry off the diagonal is an
            edge.
        directed: Whether paths must follow edges from row to column.
        precision: If given, search from a random sample of sources, large enough that the
            confidence interval of the average reaches about that far to each side, relative to the
            average. The sample's work is bounded, so on a huge graph with long paths the interval
            can be wider.
        bound_diameter: Whether to follow a sample with further searches, which bring the diameter's
            bounds to at most one apart in an undirected graph. Their work is bounded too. Without
            them, a sample gives no bounds.
        progress: Whether to show how far the search has come.

    Returns:
        The counts, with the average, the diameter and the components.
    """
    (seed,) = checked_values(seed=seed)
    if precision is not None:
        (precision,) = checked_values(path_precision=precision)
    with Progress("path lengths", "sources", show=progress) as bar:
        survey = _Survey(
            checked(graph, "graph", symmetric=not directed, threads=threads), directed, threads, bar
        )
        if precision is None or len(survey.eligible) <= 2 * _PILOT_SOURCES:
            survey.search_all()
            return survey.result()
        # Two stages (Stein): a pilot sets the size once, so stopping does not favour lucky samples.
        shuffled = generator(seed, PATH_SOURCES).permutation(survey.eligible)
        survey.search(shuffled[:_PILOT_SOURCES])
        average, half_width = survey.estimate()
        excess = (half_width / (precision * average)) ** 2
        share = _PILOT_SOURCES / len(shuffled)
        needed = _PILOT_SOURCES * excess / (1 - share + share * excess)
        affordable = _PILOT_SOURCES * _SAMPLE_BUDGET // survey.cost
        size = LANES * min(math.ceil(needed / LANES), affordable // LANES)
        survey.search(shuffled[_PILOT_SOURCES:size])
        return survey.result(survey.bound_diameter(shuffled) if bound_diameter else None)


class _Survey:
    """Adds up searches from sets of sources. The sums do not depend on their order."""

    def __init__(self, graph: Any, directed: bool, threads: int | None, bar: Progress) -> None:
        self._out = out = rows_of(graph)
        into = rows_of(graph.T.tocsr()) if directed else out
        self._components = find_components(*((out, into) if directed else (out,)), patch=LANES)
        self._search = Search(out, into, self._components)
        self._directed, self._threads, self._bar = directed, threads, bar
        self._sparse = is_sparse(out)
        has_edge = out.start[1:] > out.start[:-1]
        self.eligible = self._components.order[has_edge[self._components.order]]
        self._eccentricity = np.where(has_edge, -1, 0).astype(np.int32)
        self._counts, self._searched = np.zeros(1, np.int64), 0
        self._groups = np.empty((2, 0))  # pairs and their total length, for each 64 sources
        self._farthest = (0, 0, 0)  # a length, and a source and a target that far apart
        self._swept: list[np.ndarray] = []
        self.cost = 0

    def search_all(self) -> None:
        """Search from every source, by symmetry if there will be few levels: it saves the last."""
        if self._directed:
            self.search(self.eligible)
        elif self._sparse:
            self.search(self.eligible, may_sweep=True)
            self._name_farthest()
        else:
            self.search(np.sort(self.eligible), symmetric=True)

    def search(
        self,
        sources: np.ndarray,
        counted: bool = True,
        symmetric: bool = False,
        may_sweep: bool = False,
    ) -> None:
        """Search from these sources. Those not `counted` only tighten the diameter's bounds."""
        lock, total = threading.Lock(), self._searched + len(sources)

        def run(batch: np.ndarray) -> np.ndarray:
            if may_sweep and is_thin(self._out, batch):
                counts, eccentricity = sweep(self._out, batch)
                found = Found(counts[:, None], eccentricity, (-1, -1), np.empty(0), 0)
                self._swept.append(batch)
            else:
                found = self._search.run(batch, symmetric)
            depth = len(found.counts) - 1
            with lock:
                self._eccentricity[batch] = np.maximum(
                    self._eccentricity[batch], found.eccentricity
                )
                if symmetric:
                    np.maximum(self._eccentricity, found.lengths, out=self._eccentricity)
                self._farthest = max(self._farthest, (depth, *found.farthest))
                self.cost += found.cost
                if counted:
                    if depth >= len(self._counts):
                        self._counts = np.pad(self._counts, (0, depth + 1 - len(self._counts)))
                    self._counts[: depth + 1] += found.counts.sum(axis=1)
                    self._searched += len(batch)
                    self._bar.show(self._searched, total)
            return np.array([found.counts.sum(axis=0), np.arange(depth + 1) @ found.counts])

        groups = parallel_map(run, batches(sources), self._threads)
        if counted:
            self._groups = np.hstack([self._groups, *groups])

    def estimate(self) -> tuple[float, float]:
        """The average length and the half-width of its interval, by the ratio estimator."""
        from scipy.special import stdtrit  # slow to import, and only sampling needs it

        pairs, lengths = self._groups
        average = lengths.sum() / pairs.sum()
        unsampled = 1 - len(pairs) * (LANES // WORDS) / len(self.eligible)
        variance = np.var(lengths - average * pairs, ddof=1) * unsampled / len(pairs)
        quantile = stdtrit(len(pairs) - 1, (1 + CONFIDENCE) / 2)
        return float(average), float(quantile * math.sqrt(variance) / pairs.mean())

    def result(self, bounds: tuple[int, int] | None = None) -> PathLengths:
        """What the searches so far show. A sample needs to be given the diameter's `bounds`."""
        sizes, nodes = self._components.sizes, len(self._eccentricity)
        exact, counts = self._searched == len(self.eligible), self._counts.copy()
        reachable = int(counts.sum())
        average = interval = None
        if exact and reachable:
            average = sum(length * n for length, n in enumerate(counts.tolist())) / reachable
            interval, bounds = (average, average), (self._farthest[0],) * 2
        elif not exact:
            average, half_width = self.estimate()
            interval = average - half_width, average + half_width
            scaled = round(reachable * len(self.eligible) / self._searched)
            within_components = int(sizes @ (sizes - 1))
            scaled = min(scaled, within_components) if self._directed else within_components
            counts, reachable = np.rint(counts * (scaled / reachable)).astype(np.int64), scaled
        counts[0] = nodes
        return PathLengths(
            counts=counts,
            unreachable=nodes * (nodes - 1) - reachable,
            components=len(sizes),
            largest_component=int(sizes.max(initial=0)),
            exact=exact,
            sources=nodes - len(self.eligible) + self._searched,
            eccentricity=self._eccentricity,
            average=average,
            average_interval=interval,
            diameter_bounds=bounds,
            diameter_pair=self._farthest[1:] if bounds else None,
        )

    def bound_diameter(self, shuffled: np.ndarray) -> tuple[int, int]:
        """A path fits in its component and, if undirected, in twice any eccentricity there."""
        components = self._components
        upper = components.sizes - 1
        if not self._directed:
            affordable = self._searched * _DIAMETER_BUDGET // self.cost
            self.search(np.array(self._farthest[2:], np.uint32), counted=False)
            firsts = components.order[components.start[:-1]]
            self.search(
                firsts[(upper > self._farthest[0]) & (self._eccentricity[firsts] < 0)],
                counted=False,
            )
            known = self._eccentricity >= 0
            np.minimum.at(upper, components.label[known], 2 * self._eccentricity[known])
            upper = self._tightened(upper[components.label], shuffled, affordable)
        return self._farthest[0], int(upper.max())

    def _tightened(self, reach: np.ndarray, shuffled: np.ndarray, affordable: int) -> np.ndarray:
        """Bounds on the eccentricities, after rounds of searches beside the nodes in most doubt.

        They end when no bound is over one above the greatest length found, or as soon as the last
        round's progress shows that that would take more than the `affordable` sources.
        """
        doubts, searched, most = len(shuffled), self._searched, _PILOT_SOURCES
        while True:
            bound = eccentricity_bounds(self._out, self._eccentricity, reach)
            doubtful = shuffled[bound[shuffled] > self._farthest[0] + 1]
            is_hopeless = len(doubtful) * searched > affordable * (doubts - len(doubtful))
            if not len(doubtful) or is_hopeless or affordable < LANES:
                return bound
            worst_first = doubtful[np.argsort(-bound[doubtful], kind="stable")]
            sources = dominating(self._out, worst_first, min(most, affordable))
            self.search(sources, counted=False)
            doubts, searched, most = len(doubtful), len(sources), min(2 * most, _MOST_PER_ROUND)
            affordable -= len(sources)

    def _name_farthest(self) -> None:
        """A sweep names no pair. Search again from the batches that could name a later one."""
        length = self._farthest[0]
        latest = [
            max(batch[self._eccentricity[batch] == length].tolist(), default=-1)
            for batch in self._swept
        ]
        for index in np.argsort(latest)[::-1]:
            if latest[index] > self._farthest[1]:
                self.search(self._swept[index], counted=False)
