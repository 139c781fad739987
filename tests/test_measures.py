"""Paths and clustering against igraph and NetworkX."""

import igraph
import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

import spikeflow as sf
from conftest import matrix_of
from spikeflow.graph.csr import rows_of
from spikeflow.measures.diameter import dominating, eccentricity_bounds
from spikeflow.measures.listed_triangles import listed_triangles
from spikeflow.measures.packed_triangles import packed_triangles, words_in_rows


@st.composite
def graphs(draw, directed=False):
    nodes = draw(st.integers(0, 40))
    graph = nx.empty_graph(nodes, nx.DiGraph if directed else nx.Graph)
    if nodes:
        node = st.integers(0, nodes - 1)
        graph.add_edges_from(
            (u, v) for u, v in draw(st.lists(st.tuples(node, node), max_size=120)) if u != v
        )
    return graph


def check_paths(matrix, directed=False):
    entries, nodes = (sp.coo_array(matrix) if directed else sp.triu(matrix)), matrix.shape[0]
    peer = igraph.Graph(nodes, np.column_stack([entries.row, entries.col]).tolist(), directed)
    distance = np.array(peer.distances()).reshape(nodes, nodes)
    reached = np.isfinite(distance)
    paths = sf.path_lengths(matrix, directed=directed, threads=3)
    assert paths.counts.tolist() == np.bincount(distance[reached].astype(int), minlength=1).tolist()
    assert paths.unreachable == (~reached).sum()
    assert paths.components == len(peer.connected_components("weak"))
    assert (paths.eccentricity == np.where(reached, distance, 0).max(axis=1, initial=0)).all()
    if peer.ecount():
        assert paths.average == pytest.approx(peer.average_path_length())
        assert paths.diameter == peer.diameter() == distance[paths.diameter_pair]
        assert paths.efficiency == pytest.approx((1 / distance[distance > 0]).mean())
        assert (
            paths.diameter_pair
            == sf.path_lengths(matrix, directed=directed, threads=1).diameter_pair
        )
    else:
        assert paths.average is paths.diameter is paths.diameter_pair is None


def check_clustering(graph):
    matrix = matrix_of(graph)
    np.testing.assert_allclose(
        sf.clustering(matrix, threads=3), [nx.clustering(graph, u) for u in range(len(graph))]
    )
    rows, expected = rows_of(matrix), [nx.triangles(graph, u) for u in range(len(graph))]
    assert listed_triangles(rows, 2).tolist() == expected
    assert packed_triangles(rows, words_in_rows(rows, 2), 2).tolist() == expected
    with_self = matrix.toarray() + np.eye(len(graph))
    closed = [
        with_self[np.ix_(row > 0, row > 0)].mean() if row.sum() > 2 else np.nan for row in with_self
    ]
    np.testing.assert_allclose(sf.clustering(matrix, closed=True), closed)


@given(graphs())
def test_small_graphs(graph):
    check_paths(matrix_of(graph))
    check_clustering(graph)


@given(graphs(directed=True))
def test_small_directed_graphs(graph):
    check_paths(matrix_of(graph), directed=True)


def shuffled(graph):
    return nx.relabel_nodes(
        graph,
        dict(zip(graph, np.random.default_rng(0).permutation(len(graph)).tolist(), strict=True)),
    )


def with_tail(graph):
    nx.add_path(graph, [0, *range(len(graph), len(graph) + 2)])
    return graph


LARGE = {
    "long path": lambda: shuffled(nx.path_graph(1300)),
    # Thin graphs are swept. In these, paths turn round, and a batch spans several components.
    "ring with chords": lambda: shuffled(nx.newman_watts_strogatz_graph(1500, 2, 0.004, seed=1)),
    "threads and a knot": lambda: nx.disjoint_union_all(
        [nx.path_graph(300), nx.cycle_graph(401), nx.ladder_graph(250), nx.complete_graph(30)]
    ),
    "lattice": lambda: shuffled(nx.grid_2d_graph(40, 30)),
    "hubs": lambda: nx.barabasi_albert_graph(1500, 4, seed=1),
    "many components": lambda: nx.fast_gnp_random_graph(1800, 1.1 / 1800, seed=1),
    "dense parts": lambda: shuffled(
        nx.disjoint_union_all(nx.gnp_random_graph(n, 0.06, seed=n) for n in (700, 30, 600))
    ),
    # Dense graphs are searched by symmetry. In these, many shortest paths leave the targets.
    "dense ring": lambda: nx.watts_strogatz_graph(1700, 24, 0.01, seed=1),
    "dense with a tail": lambda: shuffled(with_tail(nx.gnp_random_graph(1600, 0.03, seed=1))),
    "dense, two-sided": lambda: nx.bipartite.random_graph(600, 1100, 0.05, seed=1),
    "lollipop": lambda: shuffled(nx.lollipop_graph(150, 600)),
}


@pytest.mark.parametrize("name", LARGE)
def test_graphs_of_several_batches(name, monkeypatch):
    monkeypatch.setattr("spikeflow.kernel.threads._ENTRIES_PER_BLOCK", 100)
    graph = LARGE[name]()
    matrix = matrix_of(graph)
    check_paths(matrix)
    check_paths(sp.csr_array(sp.triu(matrix) + sp.tril(matrix, -len(graph) // 2)), directed=True)
    assert sf.triangles(matrix, threads=3).count.tolist() == [
        n for _, n in sorted(nx.triangles(graph).items())
    ]


@pytest.mark.parametrize("name", ["long path", "ring with chords", "lattice", "many components"])
def test_sweeping_gives_what_searching_does(name, monkeypatch):
    matrix, found = matrix_of(LARGE[name]()), []
    for depth in (-1, 10**9):
        monkeypatch.setattr("spikeflow.measures.sweeps._THIN", depth)
        paths = sf.path_lengths(matrix, threads=2)
        found.append((paths.counts.tolist(), paths.eccentricity.tolist(), paths.diameter_pair))
    assert found[0] == found[1]


@pytest.mark.parametrize("alpha", [-2.5, -3.5])
def test_a_generated_network(alpha, monkeypatch):
    monkeypatch.setattr("spikeflow.kernel.threads._ENTRIES_PER_BLOCK", 1000)
    weights = sf.generate(4, alpha).weights
    check_paths(weights)
    peer = igraph.Graph(weights.shape[0], np.transpose(sp.triu(weights).nonzero()).tolist())
    np.testing.assert_allclose(
        sf.clustering(weights, threads=2), peer.transitivity_local_undirected(mode="zero")
    )


def test_stored_zeros_and_loops_are_not_edges():
    matrix = sp.csr_array(([5, 1, -2, 0, 0], ([0, 0, 1, 1, 2], [0, 1, 0, 2, 1])))
    assert sf.path_lengths(matrix).counts.tolist() == [3, 2]
    for measure in (sf.path_lengths, sf.clustering):
        with pytest.raises(ValueError, match="symmetric"):
            measure(sp.triu(matrix))


@pytest.mark.parametrize(
    "graph",
    [
        lambda: nx.barabasi_albert_graph(6000, 2, seed=1),
        lambda: nx.fast_gnp_random_graph(6000, 1.6 / 6000, seed=1),
    ],
    ids=["connected", "fragmented"],
)
def test_sampled_intervals_cover_and_bounds_hold(graph):
    matrix = matrix_of(graph())
    truth = sf.path_lengths(matrix)
    samples = [
        sf.path_lengths(matrix, precision=0.007, seed=seed, threads=1) for seed in range(200)
    ]
    low, high = np.transpose([sample.average_interval for sample in samples])
    assert 0.90 <= np.mean((low <= truth.average) & (truth.average <= high)) <= 0.99
    assert np.median(high - low) / 2 <= 0.007 * truth.average
    for sample in samples:
        assert not sample.exact and sample.unreachable == truth.unreachable
        assert sample.diameter_bounds[0] <= truth.diameter <= sample.diameter_bounds[1]
        assert sample.diameter_bounds[1] - sample.diameter_bounds[0] <= 1
        assert sample.diameter in (None, truth.diameter)
    assert sf.path_lengths(matrix, precision=0.007, seed=0, threads=3).average == samples[0].average
    assert sf.path_lengths(matrix, precision=1e-9).counts.tolist() == truth.counts.tolist()


def test_a_sample_keeps_to_its_budget_and_says_how_far_it_got(monkeypatch):
    nodes = 6000
    matrix, truth = matrix_of(nx.path_graph(nodes)), (nodes + 1) / 3
    # On a path, a source costs about 16 for each node and 2 for its edges. This pays for 1700.
    monkeypatch.setattr("spikeflow.measures.paths._SAMPLE_BUDGET", 1700 * nodes * (16 + 2))
    one, other = (sf.path_lengths(matrix, precision=1e-4, threads=n) for n in (1, 3))
    assert one.sources == other.sources == 1536 and one.average_interval == other.average_interval
    low, high = one.average_interval
    assert not one.exact and abs(one.average - truth) < high - low and high - low > 0.01 * truth
    assert one.diameter_bounds[0] == nodes - 1
    monkeypatch.setattr("spikeflow.measures.paths._SAMPLE_BUDGET", 0)
    assert sf.path_lengths(matrix, precision=1e-4).sources == 1024
    assert sf.path_lengths(matrix).average == pytest.approx(truth)


@given(graphs(), st.randoms())
def test_eccentricity_bounds_and_dominating_sets(graph, random):
    rows, distance = rows_of(matrix_of(graph)), dict(nx.shortest_path_length(graph))
    chosen = random.sample(list(graph), len(graph) // 4)
    known = np.array([max(distance[u].values()) if u in chosen else -1 for u in graph], np.int32)
    expected = [
        min((known[s] + distance[s][u] for s in chosen if u in distance[s]), default=99)
        for u in graph
    ]
    assert eccentricity_bounds(rows, known, np.full(len(graph), 99)).tolist() == expected
    sources = dominating(rows, np.array(chosen, np.uint32), len(graph)).tolist()
    assert len(set(sources)) == len(sources) <= len(chosen)
    assert set(chosen) <= {*sources, *nx.node_boundary(graph, sources)}


def test_a_sample_bounds_the_diameter_to_within_one_if_it_can_afford_to(monkeypatch):
    matrix = matrix_of(nx.random_regular_graph(4, 9000, seed=1))
    truth, options = sf.path_lengths(matrix), {"precision": 0.01}
    one, other = (sf.path_lengths(matrix, **options, threads=n) for n in (1, 3))
    low, high = one.diameter_bounds
    assert (
        low <= truth.diameter <= high <= low + 1 and truth.eccentricity[one.diameter_pair[0]] == low
    )
    assert one.eccentricity.tolist() == other.eccentricity.tolist()
    searched = one.eccentricity >= 0
    assert 1100 < searched.sum() < 4500 and one.sources == 1024
    assert (one.eccentricity == truth.eccentricity)[searched].all()

    unbounded = sf.path_lengths(matrix, **options, bound_diameter=False)
    assert unbounded.diameter_bounds is None and unbounded.average == one.average
    monkeypatch.setattr("spikeflow.measures.paths._DIAMETER_BUDGET", 0)
    poor = sf.path_lengths(matrix, **options)
    assert (poor.eccentricity >= 0).sum() <= 1026 and poor.diameter_bounds[1] > high
