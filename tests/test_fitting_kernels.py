"""Betweenness, the KS energy and the baseline samplers, against plain calculations."""

import itertools
import math
from collections import Counter

import igraph
import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats

from spikeflow.analyses import betweenness as analysis
from spikeflow.basics.errors import InputError
from spikeflow.fitting.baselines import MAX_REGIONS, matching_edges, spatial_edges
from spikeflow.fitting.energy import Observed, ks_energy, profile_of
from spikeflow.graph.csr import rows_of
from spikeflow.measures.betweenness import betweenness, dependencies

POINTS = np.random.default_rng(0).normal(size=(60, 3))
FIVE = np.array([[0, 0, 0], [1, 0, 0], [0, 1.3, 0], [1.2, 1.1, 0.4], [0.4, 0.5, 1.0]])


def ends(graph):
    return np.array(graph.get_edgelist(), int).reshape(-1, 2).T


def matrix(graph):
    source, target = ends(graph)
    half = sp.coo_array((np.ones(len(source)), (source, target)), (graph.vcount(),) * 2)
    return (half + half.T).tocsr()


def scattered(nodes, chance, seed=0):
    upper = np.triu(np.random.default_rng(seed).random((nodes, nodes)) < chance, 1)
    return igraph.Graph(nodes, np.argwhere(upper).tolist())


def diamonds(count):
    """A chain whose ends are joined by 2^count shortest paths."""
    sides = ((0, 1), (0, 2), (1, 3), (2, 3))
    return igraph.Graph([(3 * k + a, 3 * k + b) for k in range(count) for a, b in sides])


GRAPHS = {
    "no nodes": igraph.Graph(0),
    "no edges": igraph.Graph(5),
    "complete": igraph.Graph.Full(20),
    "star": igraph.Graph.Star(40),
    "path": igraph.Graph.Ring(70, circular=False),
    "many components": scattered(300, 0.004),
    "dense": scattered(150, 0.3),
    "lattice with 2^66 paths": igraph.Graph.Lattice([36, 36], circular=False),
}


@pytest.mark.parametrize("name", GRAPHS)
def test_betweenness_equals_igraph(name):
    graph = GRAPHS[name]
    np.testing.assert_allclose(betweenness(matrix(graph)), graph.betweenness(), rtol=1e-12)


def test_betweenness_has_the_same_bits_on_any_threads(monkeypatch):
    monkeypatch.setattr("spikeflow.measures.betweenness._WORK_PER_TASK", 1)
    graph = scattered(700, 0.01)
    one = betweenness(matrix(graph), threads=1)
    np.testing.assert_allclose(one, graph.betweenness(), rtol=1e-12)
    assert np.array_equal(one, betweenness(matrix(graph), threads=3))


def test_betweenness_counts_more_paths_than_a_float_holds():
    count = 1100
    k = np.arange(1, count)
    # A joint parts the nodes before it from those after, and has half of two diamonds' sides.
    expected = 9.0 * k * (count - k) + 1
    np.testing.assert_allclose(betweenness(matrix(diamonds(count)))[3 * k], expected, rtol=1e-12)


def test_betweenness_refuses_counts_that_no_scale_holds():
    graph = diamonds(2100)
    tail = range(graph.vcount(), graph.vcount() + 4200)
    graph.add_vertices(len(tail))
    graph.add_edges(itertools.pairwise([0, *tail]))
    with pytest.raises(InputError, match="numbers of shortest paths"):
        dependencies(rows_of(matrix(graph)), np.array([0]), 1)


def plain_statistics(one, other, points):
    def samples(graph):
        return (
            graph.degree(),
            np.round(graph.transitivity_local_undirected(mode="zero"), 10),
            np.round(graph.betweenness(), 8),
            [math.dist(points[u], points[v]) for u, v in graph.get_edgelist()],
        )

    pairs = zip(samples(one), samples(other), strict=True)
    return [stats.ks_2samp(a, b, method="asymp").statistic for a, b in pairs]


def test_ks_statistics_equal_igraph_and_scipy():
    subjects = [scattered(60, chance, 1) for chance in (0.01, 0.03, 0.1, 0.12, 0.5, 1)]
    observed = Observed([profile_of(*ends(graph), POINTS) for graph in subjects])
    for chance in (0.02, 0.1, 0.9):
        model = scattered(60, chance, 2)
        expected = [plain_statistics(model, graph, POINTS) for graph in subjects]
        source, target = np.random.default_rng(0).permutation(ends(model), axis=1)
        found = observed.statistics(profile_of(target, source, POINTS))
        np.testing.assert_allclose(found, expected, atol=1e-14)
        flat = max(plain_statistics(model, subjects[2], POINTS[:, :2]))
        assert ks_energy(matrix(model), matrix(subjects[2]), POINTS[:, :2]) == pytest.approx(flat)


def test_a_relabelled_copy_scores_zero():
    torus = ends(igraph.Graph.Lattice([6, 10]))  # every node has the same betweenness
    new = np.random.default_rng(0).permutation(60)
    one, other = profile_of(*torus, POINTS), profile_of(*new[torus], POINTS[np.argsort(new)])
    assert not np.array_equal(one.betweenness, other.betweenness)
    assert not Observed([one]).statistics(other).any()


def test_ks_energy_of_degenerate_graphs():
    empty, full = np.zeros((5, 5)), np.ones((5, 5))
    none, some = (profile_of(*ends(scattered(5, chance)), FIVE) for chance in (0, 0.5))
    assert Observed([none, some]).statistics(none)[:, 3].tolist() == [0, 1]
    assert Observed([none, some]).statistics(some)[:, 3].tolist() == [1, 0]
    assert (ks_energy(empty, empty, FIVE), ks_energy(empty, full, FIVE)) == (0, 1)
    assert math.isnan(ks_energy(empty[:0, :0], empty[:0, :0], FIVE[:0]))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: ks_energy(np.ones((5, 5)), np.ones((4, 4)), FIVE), "observed has 4 nodes"),
        (lambda: ks_energy(np.ones((5, 5)), np.ones((5, 5)), np.ones((5, 4))), "1 to 3 columns"),
        (lambda: spatial_edges(FIVE * np.nan, 1, -1, 0), "finite"),
        (lambda: spatial_edges(FIVE, 11, -1, 0), "from 0 to 10"),
        (lambda: spatial_edges(FIVE[[0, 1, 2, 1]], 1, -1, 0), "regions 1 and 3 .* same position"),
        (lambda: matching_edges(FIVE[[0, 0]], 1, -1, 1, 0), "same position"),
        (lambda: matching_edges(FIVE, 1, -1, math.nan, 0), "gamma: nan"),
        (lambda: matching_edges(FIVE, 1, -1, 200, 0), "nearer to 0"),
        (lambda: matching_edges(np.ones((MAX_REGIONS + 1, 1)), 1, -1, 1, 0), "at most 5,000"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


def next_edge_chances(points, drawn, eta, gamma):
    """The definition: each free pair's chance of being drawn next."""
    near = [{v for pair in drawn if u in pair for v in pair if v != u} for u in range(len(points))]
    weights = {}
    for u, v in itertools.combinations(range(len(points)), 2):
        if v not in near[u]:
            index = 2 * len(near[u] & near[v]) / max(len(near[u]) + len(near[v]), 1)
            weights[u, v] = math.dist(points[u], points[v]) ** eta * (index + 1e-5) ** gamma
    everything = math.fsum(weights.values())
    return {pair: weight / everything for pair, weight in weights.items()}


def sample(points, edges, eta, gamma, seed):
    """The spatial model if gamma is None."""
    if gamma is None:
        source, target = spatial_edges(points, edges, eta, seed)
    else:
        source, target = matching_edges(points, edges, eta, gamma, seed)
    return tuple(zip(source.tolist(), target.tolist(), strict=True))


@pytest.mark.parametrize(
    ("regions", "edges", "eta", "gamma"),
    [(4, 3, -3, None), (4, 4, -2, 0.15), (5, 3, 2, -0.1), (5, 5, -20, 20)],
)
def test_sequences_have_their_enumerated_probabilities(regions, edges, eta, gamma):
    points, samples, chances = FIVE[:regions], 2000, {(): 1.0}
    for _ in range(edges):
        chances = {
            (*drawn, pair): chance * step
            for drawn, chance in chances.items()
            for pair, step in next_edge_chances(points, drawn, eta, gamma or 0).items()
            if chance * step > 1e-12
        }
    counts = Counter(sample(points, edges, eta, gamma, seed) for seed in range(samples))
    assert set(counts) <= set(chances)
    common = [drawn for drawn, chance in chances.items() if chance * samples >= 5]
    found = [counts[drawn] for drawn in common]
    expected = [chances[drawn] * samples for drawn in common]
    if samples - sum(expected) > 1e-3:
        found, expected = [*found, samples - sum(found)], [*expected, samples - sum(expected)]
    assert stats.chisquare(found, expected).pvalue > 1e-3


@pytest.mark.parametrize(("eta", "gamma"), [(-1, 2), (-20, -20), (20, 20), (-20, None)])
def test_every_draw_up_to_the_complete_graph_follows_the_definition(eta, gamma):
    """Each draw's place in its own distribution is uniform. Late draws come after weights many
    decades larger have gone, where a sum that is kept by subtraction fails."""
    points, places, rng = POINTS[:12] * 50, [], np.random.default_rng(0)
    for seed in range(10):
        drawn = sample(points, 66, eta, gamma, seed)
        for count, pair in enumerate(drawn):
            chances = next_edge_chances(points, drawn[:count], eta, gamma or 0)
            assert chances[pair] > 1e-7
            rarer = sum(p for other, p in chances.items() if (p, other) < (chances[pair], pair))
            places.append(rarer + rng.random() * chances[pair])
    assert stats.kstest(places, "uniform").pvalue > 1e-3


@pytest.mark.parametrize("gamma", [None, 0.5])
def test_a_prefix_is_the_sample_for_a_smaller_count(gamma):
    whole = sample(POINTS, 600, -2, gamma, 7)
    for edges in (0, 1, 30, 599):
        assert sample(POINTS, edges, -2, gamma, 7) == whole[:edges]
    assert sample(POINTS, 600, -2, gamma, 8) != whole


@pytest.mark.parametrize("name", ["no nodes", "no edges", "complete", "many components"])
def test_the_analysis_is_exact_on_small_graphs(name):
    graph = GRAPHS[name]
    labels = [f"n{node}" for node in range(graph.vcount())]
    table = analysis.measure(matrix(graph), labels, precision=0.1).to_pandas()
    assert table.label.tolist() == labels and table.degree.tolist() == graph.degree()
    np.testing.assert_allclose(table.betweenness, graph.betweenness())
    assert table.exact.all() and not table.betweenness_se.any()


def test_estimates_are_unbiased_and_know_their_error(monkeypatch):
    graph = matrix(scattered(800, 0.03) + igraph.Graph(200))
    exact = analysis.measure(graph).to_pandas()
    found = analysis.measure(graph, seed=3, threads=1, precision=0.1).to_pandas()
    assert exact.exact.all() and not found.exact.any() and set(found.sources) == {256}
    assert found.betweenness.sum() == pytest.approx(exact.betweenness.sum(), rel=0.01)
    missed = ((found.betweenness - exact.betweenness) ** 2).sum()
    assert missed == pytest.approx((found.betweenness_se**2).sum(), rel=0.2)
    monkeypatch.setattr(analysis, "_BUDGET", 10**6)
    assert found.equals(analysis.measure(graph, seed=3, threads=2).to_pandas())
