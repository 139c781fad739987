"""Generation, paths and clustering beside their peers, with the answers checked.

`python benchmarks/graphs.py [FILE ...]` takes ten minutes, and adds the graphs in these files.
"""

import sys
from pathlib import Path
from typing import Any

import igraph
import networkit
import numpy as np
import scipy.sparse as sp

import spikeflow as sf
from baselines import all_pairs_network
from common import as_igraph, on_threads, show, show_machine, timed


def as_networkit(matrix: sp.csr_array) -> Any:
    """The same graph for NetworKit."""
    graph, upper = networkit.Graph(matrix.shape[0]), sp.triu(matrix)
    graph.addEdges((upper.row.astype(np.uint64), upper.col.astype(np.uint64)))
    return graph


def row(
    name: str, matrix: sp.csr_array, ours: list[float], peers: dict[str, float]
) -> dict[str, Any]:
    """Seconds on one and two threads, and the peers' seconds."""
    alone = [seconds for peer, seconds in peers.items() if "2 threads" not in peer]
    size = {"graph": name, "nodes": matrix.shape[0], "edges": matrix.nnz // 2}
    ratio = min(alone) / ours[0] if alone else ""
    return (
        size | peers | {"ours": ours[0], "× best peer": ratio, "× on 2 threads": ours[0] / ours[1]}
    )


def paths(name: str, matrix: sp.csr_array, with_networkit: bool = False) -> dict[str, Any]:
    """igraph's histogram, which has no threads, and NetworKit's closeness, which gives the mean."""
    ours = on_threads((1, 2), sf.path_lengths, matrix)
    seconds, histogram = timed(as_igraph(matrix).path_length_hist, directed=False)
    for _, result in ours:
        assert result.counts[1:].tolist() == [2 * count for _, _, count in histogram.bins()]
    peers = {"igraph": seconds}
    for threads, peer in ((1, "NetworKit"), (2, "NetworKit, 2 threads")) if with_networkit else ():
        networkit.setNumberOfThreads(threads)
        variant = networkit.centrality.ClosenessVariant.STANDARD
        closeness = networkit.centrality.Closeness(as_networkit(matrix), True, variant)
        peers[peer] = timed(closeness.run)[0]
        assert np.isclose(np.mean(1 / np.array(closeness.scores())), ours[0][1].average)
    return row(name, matrix, [seconds for seconds, _ in ours], peers)


def paths_alone(name: str, matrix: sp.csr_array) -> dict[str, Any]:
    """Our threads, on a graph that would take igraph many minutes."""
    (one, result), (two, threaded) = on_threads((1, 2), sf.path_lengths, matrix)
    assert result.counts.tolist() == threaded.counts.tolist()
    return row(name, matrix, [one, two], {})


def clustering(name: str, matrix: sp.csr_array) -> dict[str, Any]:
    """Each node's coefficient."""
    ours = on_threads((1, 2), sf.clustering, matrix)
    seconds, expected = timed(as_igraph(matrix).transitivity_local_undirected, mode="zero")
    assert (ours[0][1] == ours[1][1]).all() and np.allclose(ours[0][1], expected)
    peers, graph = {"igraph": seconds}, as_networkit(matrix)
    for threads, peer in ((1, "NetworKit"), (2, "NetworKit, 2 threads")):
        networkit.setNumberOfThreads(threads)
        local = networkit.centrality.LocalClusteringCoefficient(graph, turbo=True)
        peers[peer] = timed(local.run)[0]
        assert np.allclose(local.scores(), expected)
    return row(name, matrix, [seconds for seconds, _ in ours], peers)


def generation(radius: float) -> dict[str, Any]:
    """Through to the finished sparse matrix."""
    ours = on_threads((1, 2), lambda threads: sf.generate(radius, threads=threads).weights)
    seconds, plain = timed(all_pairs_network, sf.generate(radius).positions)
    assert (ours[0][1] != ours[1][1]).nnz == 0 and abs(plain.nnz / ours[0][1].nnz - 1) < 0.005
    return row(f"R = {radius}", plain, [seconds for seconds, _ in ours], {"all pairs": seconds})


if __name__ == "__main__":
    small = sf.generate(2)
    assert small.positions is not None
    all_pairs_network(small.positions)  # compiling is not timed
    sf.path_lengths(small.weights)
    sf.clustering(small.weights)
    model = {radius: sf.generate(radius).weights for radius in (5, 10, 20)}
    made = {
        "300 × 300 lattice": igraph.Graph.Lattice([300, 300], circular=False),
        "path": igraph.Graph.Ring(20_000, circular=False),
        "preferential attachment": igraph.Graph.Barabasi(20_000, 5, power=1.2),
    }
    others = {"R = 10, θ = 30": sf.flow_graph(sf.simulate(model[10]), 30)}
    others |= {name: sp.csr_array(graph.get_adjacency_sparse()) for name, graph in made.items()}
    others |= {Path(file).stem: sf.read_network(file).weights for file in sys.argv[1:]}
    show_machine()
    show(
        "Clustering, seconds",
        [clustering(*each) for each in ({"R = 20": model[20]} | others).items()],
    )
    show("Generation, seconds", [generation(30)])
    rows = [paths("R = 5", model[5], with_networkit=True), paths("R = 10", model[10])]
    rows.append(paths_alone("R = 20", model[20]))
    show("Path lengths, seconds", rows + [paths(*each) for each in others.items()])
