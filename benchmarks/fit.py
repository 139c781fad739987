"""The fit's kernels on one thread, and `matching` beside its peer, with the answers checked."""

import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import pdist, squareform

from common import LEAST_ROUNDS, Options, show, timed
from processes import by_column
from spikeflow.fitting.baselines import MATCHING_OFFSET, matching_edges, spatial_edges
from spikeflow.fitting.energy import Observed, profile_of

REGIONS, EDGES, ETA, GAMMA = 200, 1990, -2.0, 0.4
# The peer also adds its offset to every weight. In so small a unit of length, that is negligible.
POSITIONS = np.random.default_rng(1).uniform(0, 1e-3, (REGIONS, 3))


def graph_of(source: np.ndarray, target: np.ndarray, nodes: int) -> sp.csr_array:
    """The symmetric matrix of an edge list."""
    half = sp.coo_array((np.ones(len(source)), (source, target)), (nodes, nodes))
    return sp.csr_array(half + half.T)


def matching(python: str) -> dict[str, Any]:
    """From the positions, or for the peer the distances, to the list of edges."""
    distance = squareform(pdist(POSITIONS))
    with tempfile.TemporaryDirectory() as folder:
        given, found = f"{folder}/given.npz", f"{folder}/found.npz"
        model: dict[str, Any] = {"eta": ETA, "gamma": GAMMA, "offset": MATCHING_OFFSET}
        np.savez(given, distance=distance, edges=EDGES, **model)
        subprocess.run([python, Path(__file__).with_name("fit_peer.py"), given, found], check=True)
        peer = dict(np.load(found))
    ours = float(np.median(timed(matching_edges, POSITIONS, EDGES, ETA, GAMMA, 1)))

    # The peer's chances for one more edge are those of our definition.
    joined = graph_of(peer["edges"][:, 0], peer["edges"][:, 1], REGIONS).toarray()
    index = 2 * joined @ joined / np.maximum(np.add.outer(joined.sum(0), joined.sum(0)), 1)
    weight = (distance + np.eye(REGIONS)) ** ETA * (index + MATCHING_OFFSET) ** GAMMA
    weight *= 1 - joined - np.eye(REGIONS)
    apart = np.abs(weight.ravel() / weight.sum() - peer["chances"].ravel()).sum() / 2
    assert apart < 1e-3
    # And its graph is one that ours could be, in the mean of each statistic.
    graphs = [tuple(peer["edges"].T)]
    graphs += [matching_edges(POSITIONS, EDGES, ETA, GAMMA, seed) for seed in range(100)]
    means = np.array([[*map(np.mean, profile_of(u, v, POSITIONS)[1:])] for u, v in graphs])
    deviations = np.abs(means[0] - means[1:].mean(axis=0)) / means[1:].std(axis=0)
    assert deviations.max() < 4
    return {
        "generativenetworkmodels": float(peer["seconds"]),
        "ours": ours,
        "× peer": float(peer["seconds"]) / ours,
        "total variation of the next edge": float(apart),
        "its graph from our mean, sd": float(deviations.max()),
    }


def scoring() -> list[dict[str, Any]]:
    """What a fit does for each graph of a baseline."""
    samples = [spatial_edges(POSITIONS, EDGES, ETA, seed) for seed in range(101)]
    model, *subjects = (profile_of(*sample, POSITIONS) for sample in samples)
    Observed(subjects).statistics(model)
    steps = {
        "spatial": timed(spatial_edges, POSITIONS, EDGES, ETA, 1),
        "matching": timed(matching_edges, POSITIONS, EDGES, ETA, GAMMA, 1),
        "four distributions": timed(profile_of, *samples[0], POSITIONS),
        "KS, 1 subject": timed(Observed(subjects[:1]).statistics, model),
        "KS, 100 subjects": timed(Observed(subjects).statistics, model),
    }
    return [{"step": step, "ms": 1000 * seconds} for step, seconds in steps.items()]


def main(options: Options) -> None:
    """The peer needs NumPy 1, so it runs in a Python of its own."""
    size = f"{REGIONS} regions and {EDGES:,} edges"
    matching_edges(POSITIONS, EDGES, ETA, GAMMA, 1)  # compiling is not timed
    show(f"Steps of a fit at {size}", scoring())
    if options.gnm_python:
        rounds = [matching(options.gnm_python) for _ in range(LEAST_ROUNDS)]
        show(f"One matching network of {size}, seconds", [by_column(rounds)])
