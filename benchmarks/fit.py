"""The fit's kernels beside their peers, on one thread, with the answers checked.

`python benchmarks/fit.py [PYTHON]` takes about two minutes. PYTHON is that of an environment with
the `generativenetworkmodels` package, which needs NumPy 1. Without it, that comparison is left out.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import scipy.sparse as sp
from scipy.spatial.distance import pdist, squareform

import spikeflow as sf
from common import as_igraph, in_turn, show, show_machine, timed
from spikeflow.fitting.baselines import MATCHING_OFFSET, matching_edges, spatial_edges
from spikeflow.fitting.energy import Observed, profile_of
from spikeflow.measures.betweenness import betweenness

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
        np.savez(given, distance=distance, edges=EDGES, rounds=3, **model)
        subprocess.run([python, Path(__file__).with_name("fit_peer.py"), given, found], check=True)
        peer = dict(np.load(found))
    ours = timed(matching_edges, POSITIONS, EDGES, ETA, GAMMA, 1)[0]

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


def peers_of(matrix: sp.csr_array) -> dict[str, Callable[[], Any]]:
    """Betweenness by each installed peer. Converting the graph is not timed."""
    nodes, upper = matrix.shape[0], sp.triu(matrix)
    peers = {"igraph": as_igraph(matrix).betweenness}
    if find_spec("rustworkx"):
        import rustworkx

        graph = rustworkx.PyGraph()
        graph.add_nodes_from(range(nodes))
        graph.add_edges_from_no_data(list(zip(upper.row.tolist(), upper.col.tolist(), strict=True)))
        options: dict[str, Any] = {"normalized": False, "parallel_threshold": nodes + 1}
        peers["rustworkx"] = lambda: [*rustworkx.betweenness_centrality(graph, **options).values()]
    if find_spec("networkit"):
        import networkit

        from graphs import as_networkit

        networkit.setNumberOfThreads(1)
        central = networkit.centrality.Betweenness(as_networkit(matrix))
        peers["NetworKit"] = lambda: np.array(central.run().scores()) / 2
    return peers


def betweenness_row(name: str, matrix: sp.csr_array) -> dict[str, Any]:
    """Seconds for all nodes."""
    peers = peers_of(matrix)
    (ours, values), *others = in_turn(lambda: betweenness(matrix, threads=1), *peers.values())
    assert all(np.allclose(values, theirs) for _, theirs in others)
    seconds = {peer: each for peer, (each, _) in zip(peers, others, strict=True)}
    size = {"graph": name, "nodes": matrix.shape[0], "edges": matrix.nnz // 2}
    return size | seconds | {"ours": ours, "× best peer": min(seconds.values()) / ours}


def scoring() -> dict[str, Any]:
    """What a fit does for each graph of a baseline."""
    samples = [spatial_edges(POSITIONS, EDGES, ETA, seed) for seed in range(101)]
    model, *subjects = (profile_of(*sample, POSITIONS) for sample in samples)
    steps = {
        "spatial": timed(spatial_edges, POSITIONS, EDGES, ETA, 1),
        "matching": timed(matching_edges, POSITIONS, EDGES, ETA, GAMMA, 1),
        "four distributions": timed(profile_of, *samples[0], POSITIONS),
        "KS, 1 subject": timed(Observed(subjects[:1]).statistics, model),
        "KS, 100 subjects": timed(Observed(subjects).statistics, model),
    }
    return {step: 1000 * seconds for step, (seconds, _) in steps.items()}


if __name__ == "__main__":
    show_machine()
    size = f"{REGIONS} regions and {EDGES:,} edges"
    show(f"Steps of a fit at {size}, milliseconds", [scoring()])
    if sys.argv[1:]:
        show(f"One matching network of {size}, seconds", [matching(sys.argv[1])])
    made = {
        "60 × 60 lattice": igraph.Graph.Lattice([60, 60], circular=False),
        "preferential attachment": igraph.Graph.Barabasi(4000, 3),
        "ring": igraph.Graph.Ring(3000),
    }
    graphs = {"matching": graph_of(*matching_edges(POSITIONS, EDGES, ETA, GAMMA, 1), REGIONS)}
    graphs["R = 4"] = sf.generate(4).weights
    graphs |= {name: sp.csr_array(graph.get_adjacency_sparse()) for name, graph in made.items()}
    show("Betweenness, seconds", [betweenness_row(*each) for each in graphs.items()])
