"""Generation, paths, clustering and betweenness beside their peers, with the answers checked."""

from functools import partial
from typing import Any

import igraph
import networkit
import numpy as np
import scipy.sparse as sp

import spikeflow as sf
from baselines import all_pairs_network
from common import Options, as_igraph, as_networkit, beside_peers, from_igraph, in_turn, show

_SLOW_FOR_PEERS = 2e9  # nodes × edges


def generation(_: Options) -> None:
    """Through to the finished sparse matrix."""
    all_pairs_network(np.random.default_rng(1).random((9, 3)))  # compiling is not timed
    rows = []
    for radius in (5, 15):
        network = sf.generate(radius)
        assert network.positions is not None and network.weights.nnz
        (one, ours), (two, threaded), (peer, plain) = in_turn(
            *(partial(_weights, radius, threads) for threads in (1, 2)),
            partial(all_pairs_network, network.positions),
        )
        assert (ours != threaded).nnz == 0 and abs(plain.nnz / ours.nnz - 1) < 0.01
        row = beside_peers(f"R = {radius}", ours, one, {"all pairs": peer})
        rows.append(row | {"× on 2 threads": one / two})
    show("Generation", rows)


def paths(options: Options) -> None:
    """All pairs. igraph gives their histogram, and NetworKit's closeness gives their mean."""
    graphs = {f"R = {radius}": sf.generate(radius).weights for radius in (5, 20)}
    graphs |= _untuned(10_000, options)
    show("Path lengths", [_paths(*each) for each in graphs.items()])


def clustering(options: Options) -> None:
    """Each node's coefficient."""
    graphs = {"R = 20": sf.generate(20).weights} | _untuned(90_000, options)
    show("Clustering", [_clustering(*each) for each in graphs.items()])


def betweenness(_: Options) -> None:
    """Of all nodes."""
    edges = sf.matching_edges(np.random.default_rng(1).random((200, 3)), 1990, -2, 0.4, 1)
    made = {
        "matching": igraph.Graph(200, np.transpose(edges)),
        "lattice": igraph.Graph.Lattice([50, 50], circular=False),
        "preferential attachment": igraph.Graph.Barabasi(2500, 3),
        "ring": igraph.Graph.Ring(2500),
    }
    graphs = {"R = 3": sf.generate(3).weights} | from_igraph(made)
    show("Betweenness", [_betweenness(*each) for each in graphs.items()])


def _weights(radius: float, threads: int) -> sp.csr_array:
    return sf.generate(radius, threads=threads).weights


def _untuned(nodes: int, options: Options) -> dict[str, sp.csr_array]:
    """Graphs that are not the model's."""
    ring = igraph.Graph.Ring(nodes)
    ring.add_edges(np.random.default_rng(1).integers(nodes, size=(nodes // 200, 2)))
    made = {
        "lattice": igraph.Graph.Lattice([round(nodes**0.5)] * 2, circular=False),
        "path": igraph.Graph.Ring(nodes, circular=False),
        "ring with chords": ring.simplify(),
        "preferential attachment": igraph.Graph.Barabasi(nodes, 2),
    }
    read = {file.stem: sf.read_network(file).weights for file in options.graphs}
    return from_igraph(made) | read


def _paths(name: str, matrix: sp.csr_array) -> dict[str, Any]:
    sf.path_lengths(matrix)  # compiling is not timed
    networkit.setNumberOfThreads(1)
    variant = networkit.centrality.ClosenessVariant.GENERALIZED
    peers = {}
    if matrix.shape[0] * matrix.nnz / 2 < _SLOW_FOR_PEERS:
        closeness = networkit.centrality.Closeness(as_networkit(matrix), True, variant)
        peers = {"igraph": as_igraph(matrix).path_length_hist, "NetworKit": closeness.run}
    (one, ours), (two, threaded), *others = in_turn(
        *(partial(sf.path_lengths, matrix, threads=n) for n in (1, 2)), *peers.values()
    )
    assert ours.counts.tolist() == threaded.counts.tolist()
    if peers:
        assert ours.counts[1:].tolist() == [2 * count for _, _, count in others[0][1].bins()]
        if ours.components == 1:
            assert np.isclose(np.mean(1 / np.array(closeness.scores())), ours.average)
    times = {peer: seconds for peer, (seconds, _) in zip(peers, others, strict=True)}
    return beside_peers(name, matrix, one, times) | {"× on 2 threads": one / two}


def _clustering(name: str, matrix: sp.csr_array) -> dict[str, Any]:
    sf.clustering(matrix)
    networkit.setNumberOfThreads(1)
    local = networkit.centrality.LocalClusteringCoefficient(as_networkit(matrix), turbo=True)
    (one, ours), (two, threaded), (first, expected), (second, _) = in_turn(
        *(partial(sf.clustering, matrix, threads=n) for n in (1, 2)),
        partial(as_igraph(matrix).transitivity_local_undirected, mode="zero"),
        local.run,
    )
    assert (ours == threaded).all() and np.allclose([expected, local.scores()], ours)
    row = beside_peers(name, matrix, one, {"igraph": first, "NetworKit": second})
    return row | {"× on 2 threads": one / two}


def _betweenness(name: str, matrix: sp.csr_array) -> dict[str, Any]:
    sf.betweenness(matrix)
    networkit.setNumberOfThreads(1)
    central = networkit.centrality.Betweenness(as_networkit(matrix))
    (one, ours), (first, expected), (second, _) = in_turn(
        partial(sf.betweenness, matrix, threads=1), as_igraph(matrix).betweenness, central.run
    )
    assert np.allclose([expected, np.divide(central.scores(), 2)], ours)
    return beside_peers(name, matrix, one, {"igraph": first, "NetworKit": second})
