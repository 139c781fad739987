"""Score a model over a grid, choose the best points, and score those again on fresh runs."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from spikeflow.fitting.baselines import Edges
from spikeflow.fitting.energy import STATISTICS, Observed, Profile, profile_of
from spikeflow.kernel.threads import parallel_map

Sample = Callable[[int], Edges]  # one run of a model: its graph when cut to so many edges
Model = Callable[[int, int], Sample]  # from the number of a point of the grid, and a replicate


class Scores(NamedTuple):
    """Of some samples against some graphs. The last axis of `edges` is the graph."""

    edges: np.ndarray  # of the sample, which may have fewer than the graph
    statistics: np.ndarray  # one more axis, for STATISTICS

    @property
    def energy(self) -> np.ndarray:
        """The greatest of the statistics."""
        return self.statistics.max(axis=-1)


class Target(NamedTuple):
    """A subject or a group, for which a best point is wanted, by the numbers of its graphs."""

    observed: list[int]
    holdout: list[int]


class Best(NamedTuple):
    """A target's best point."""

    point: int
    grid_energy: float  # too low, since the point was chosen for it
    fresh: Scores  # [fresh run, observed graph]
    held_out: Scores  # [fresh run, held-out graph]
    profiles: list[Profile]  # of the fresh runs


class Scorer:
    """Scores samples against graphs. Those with as many edges share the work."""

    def __init__(self, graphs: Sequence[Profile], positions: np.ndarray) -> None:
        self._positions, self._graphs = positions, len(graphs)
        places = defaultdict(list)
        for place, graph in enumerate(graphs):
            places[len(graph.edge_length)].append(place)
        self._by_edges = {
            edges: (np.array(own), Observed([graphs[place] for place in own]))
            for edges, own in places.items()
        }

    def __call__(self, sample: Sample) -> tuple[Scores, dict[int, Profile]]:
        """The scores, and the sample's profile at each number of edges."""
        scores = Scores(np.empty(self._graphs, int), np.empty((self._graphs, len(STATISTICS))))
        profiles = {}
        for edges, (places, observed) in self._by_edges.items():
            profiles[edges] = profile = profile_of(*sample(edges), self._positions)
            scores.edges[places] = len(profile.edge_length)
            scores.statistics[places] = observed.statistics(profile)
        return scores, profiles


def score_grid(model: Model, points: int, replicates: int, scorer: Scorer, threads: int) -> Scores:
    """With axes [point, replicate, graph]."""
    found = parallel_map(
        lambda run: scorer(model(*divmod(run, replicates)))[0], range(points * replicates), threads
    )
    return Scores(*(each.reshape(points, replicates, *each.shape[1:]) for each in _stacked(found)))


def best_points(
    model: Model,
    grid: Scores,
    targets: Sequence[Target],
    graphs: Sequence[Profile],
    positions: np.ndarray,
    fresh_runs: int,
    threads: int,
) -> list[Best]:
    """The best point has the least mean energy, over replicates and the target's graphs. Targets
    with the same one share its fresh runs."""
    mean_energy, replicates = grid.energy.mean(axis=1), grid.edges.shape[1]
    energies = [mean_energy[:, target.observed].mean(axis=1) for target in targets]
    chosen = [int(each.argmin()) for each in energies]
    best = {}
    for point in sorted(set(chosen)):
        own = {k: target for k, target in enumerate(targets) if chosen[k] == point}
        needed = sorted({graph for target in own.values() for part in target for graph in part})
        scorer = Scorer([graphs[graph] for graph in needed], positions)
        fresh = parallel_map(
            lambda replicate: scorer(model(point, replicate)),  # noqa: B023 (called at once)
            range(replicates, replicates + fresh_runs),
            threads,
        )
        scores = _stacked([each for each, _ in fresh])
        for k, target in own.items():
            observed, held_out = (
                Scores(*(each[:, np.searchsorted(needed, part)] for each in scores))
                for part in target
            )
            counts = [len(graphs[graph].edge_length) for graph in target.observed]
            profiles = [each[edges] for _, each in fresh for edges in dict.fromkeys(counts)]
            best[k] = Best(point, float(energies[k][point]), observed, held_out, profiles)
    return [best[k] for k in range(len(targets))]


def _stacked(scores: Sequence[Scores]) -> Scores:
    return Scores(*map(np.stack, zip(*scores, strict=True)))
