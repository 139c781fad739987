"""Each analysis equals an outside library's answer, or recovers a planted one."""

import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats

import spikeflow as sf
from conftest import matrix_of, random_weights
from spikeflow.graph.csr import rows_of, sources_of
from spikeflow.graph.random_graphs import rewirings, thinned, uniform_graph

GRAPH = nx.disjoint_union(
    nx.powerlaw_cluster_graph(400, 4, 0.5, seed=1), nx.gnm_random_graph(60, 70, seed=1)
)
MATRIX = matrix_of(GRAPH)


def upper(graph):
    return rows_of(sp.csr_array(sp.triu(matrix_of(graph))))


def edges(rows):
    return tuple(zip(sources_of(rows.start).tolist(), rows.neighbour.tolist(), strict=True))


def test_cores():
    assert sf.core_numbers(MATRIX).tolist() == list(nx.core_number(GRAPH).values())
    table = sf.cores(MATRIX).to_pandas()
    assert table.core_neurons.tolist() == [len(nx.k_core(GRAPH, k)) for k in table.k]


def test_assortativity():
    table = sf.assortativity(MATRIX).to_pandas()
    assert table.assortativity[0] == pytest.approx(nx.degree_assortativity_coefficient(GRAPH))
    expected = {k: value for k, value in nx.average_degree_connectivity(GRAPH).items() if k}
    assert dict(zip(table.degree, table.mean_neighbour_degree, strict=True)) == pytest.approx(
        expected
    )
    assert sf.assortativity(matrix_of(nx.cycle_graph(5)))["assortativity"].to_pylist() == [None]


@pytest.mark.parametrize("size", [20, 500])
def test_spectrum(size):
    weights = np.abs(random_weights(size, 0.1, 1))
    expected = np.linalg.eigvalsh(weights)[::-1][:30]
    np.testing.assert_allclose(sf.spectrum(weights)["eigenvalue"], expected, atol=1e-8)


def test_spectrum_of_a_nearly_empty_matrix():
    matrix = sp.coo_array(([3.0, 3, 3, 3], ([0, 1, 5, 6], [1, 0, 6, 5])), (1000, 1000))
    assert sf.spectrum(matrix, 4)["eigenvalue"].to_pylist() == pytest.approx([3, 3, 0, 0], abs=1e-9)


def test_resilience():
    degrees = np.array([degree for _, degree in GRAPH.degree])
    hubs = np.flatnonzero(degrees > 20)
    table = sf.resilience(MATRIX, [0, len(hubs) / len(GRAPH), 1]).to_pandas()
    left = nx.restricted_view(GRAPH, hubs, [])
    lengths = [n for _, row in nx.shortest_path_length(left) for n in row.values() if n]
    assert table.largest_component[4] == max(map(len, nx.connected_components(left)))
    assert table.average_path_length[4] == pytest.approx(np.mean(lengths))
    assert table.average_path_length[1] < table.average_path_length[4]
    assert table.giant_share[[0, 2]].tolist() == [400 / 460, 0]


def test_directed():
    graph = nx.gnm_random_graph(80, 200, seed=2, directed=True)
    table = sf.directed(matrix_of(graph)).to_pandas()
    lengths = Counter(n for _, row in nx.shortest_path_length(graph) for n in row.values())
    for quantity, expected in (
        ("path_length", lengths),
        ("in_degree", Counter(k for _, k in graph.in_degree)),
        ("out_degree", Counter(k for _, k in graph.out_degree)),
    ):
        assert dict(table[table.quantity == quantity][["value", "count"]].to_numpy()) == expected
    assert table.reciprocity[0] == pytest.approx(nx.reciprocity(graph)) and table.diameter[
        0
    ] == max(lengths)
    strong = list(nx.strongly_connected_components(graph))
    assert (table.strong_components[0], table.largest_strong_component[0]) == (
        len(strong),
        max(map(len, strong)),
    )


def test_evolution_is_the_series_of_shorter_runs():
    weights = random_weights(60, 0.3, 1)
    table = sf.evolution(sf.simulate(weights, charge=50, snapshots=[40, 400, 4000])).to_pandas()
    before = (0, 0)
    for row in table.itertuples():
        run = sf.simulate(weights, charge=50, iterations=row.iterations_run)
        graph = nx.from_scipy_sparse_array(sf.flow_graph(run))
        lengths = [n for _, each in nx.shortest_path_length(graph) for n in each.values() if n]
        rate = (run.transfers - before[1]) / (run.iterations - before[0])
        assert (row.energy, row.charged_share, row.acceptance_rate) == pytest.approx(
            (run.energy, np.mean(run.charge > 0), rate)
        )
        assert (row.synapses_used, row.diameter) == (graph.size(), max(lengths))
        assert (row.average_path_length, row.clustering) == pytest.approx(
            (np.mean(lengths), nx.average_clustering(graph))
        )
        before = (run.iterations, run.transfers)
    assert len(table) == 4


@pytest.mark.parametrize("exponent", [2.0, 3.6])
def test_a_planted_power_law_is_recovered(exponent):
    rng = np.random.default_rng(1)
    values = np.concatenate(
        [np.rint(50 * (1 + rng.pareto(exponent - 1, 4000))), rng.integers(0, 50, 3000)]
    )
    fit = sf.fit_power_law(values)
    assert abs(fit["exponent"] - exponent) < 3 * fit["exponent_se"] < 0.4
    assert 40 <= fit["cut_off"] <= 150 and fit["lognormal_p"] > 0.05 and fit["truncated_p"] > 0.05


def test_a_tail_that_is_cut_off_is_told_apart():
    rng = np.random.default_rng(1)
    values = np.rint(20 * (1 + rng.pareto(0.5, 40_000)))
    fit = sf.fit_power_law(values[values < rng.exponential(1000, len(values))])
    assert fit["truncated_log_ratio"] < 0 and fit["truncated_p"] < 0.05


def test_degrees_and_support():
    weights = random_weights(40, 0.3, 1)
    run = sf.simulate(weights)
    table = (
        sf.degrees(sf.flow_graph(run), run, weights).to_pandas().set_index(["quantity", "value"])
    )
    assert table.neurons["charge_received"].to_dict() == Counter(
        run.flow.toarray().sum(axis=0).tolist()
    )
    richest = run.charge.argmax()
    assert table.mean_support["final_charge", run.charge[richest]] == pytest.approx(
        -weights[richest].sum()
    )
    assert table.exponent.isna().all()  # 40 neurons are too few


def test_nulls_are_uniform_over_their_graphs():
    rng, graph = (
        np.random.default_rng(1),
        nx.Graph([(0, 1), (0, 2), (0, 3), (1, 2), (3, 4), (4, 5)]),
    )
    every = list(itertools.combinations(itertools.combinations(range(6), 2), 6))
    same_degrees = {each for each in every if Counter(itertools.chain(*each)) == dict(graph.degree)}
    for draw, possible in (
        (rewirings(upper(graph), rng).__next__, same_degrees),
        (
            lambda: uniform_graph(4, 3, rng),
            set(itertools.combinations(itertools.combinations(range(4), 2), 3)),
        ),
        (
            lambda: thinned(upper(graph), 2, rng),
            set(itertools.combinations(edges(upper(graph)), 2)),
        ),
    ):
        seen = Counter(edges(draw()) for _ in range(2000))
        assert set(seen) == possible and stats.chisquare(list(seen.values())).pvalue > 1e-4


def test_rewiring_keeps_degrees_and_forgets_the_rest():
    rewired = nx.empty_graph(len(GRAPH))
    rewired.add_edges_from(edges(next(rewirings(upper(GRAPH), np.random.default_rng(1)))))
    assert dict(rewired.degree) == dict(GRAPH.degree)
    assert len(nx.intersection(rewired, GRAPH).edges) < 0.12 * GRAPH.size()


def test_small_world():
    graph = nx.connected_watts_strogatz_graph(400, 12, 0.05, seed=1)
    table = sf.small_world(matrix_of(graph), matrix_of(graph)).to_pandas().set_index("graph")
    expected = (
        nx.average_clustering(graph),
        nx.average_shortest_path_length(graph),
        nx.global_efficiency(graph),
    )
    assert tuple(
        table.loc["observed", ["clustering", "average_path_length", "efficiency"]]
    ) == pytest.approx(expected)
    random = table.loc["random"]
    assert random.clustering == pytest.approx(nx.density(graph), rel=0.1)
    assert random.sigma == pytest.approx(
        expected[0] / random.clustering / (expected[1] / random.average_path_length)
    )
    assert 0 < random.sigma_sd < random.sigma / 5 and table.sigma["rewired"] > 10
    assert (table.sigma["thinned"], table.sigma_sd["thinned"]) == pytest.approx((1, 0))


def test_small_world_compares_no_averages_over_different_pairs():
    clique = nx.disjoint_union(nx.complete_graph(40), nx.empty_graph(260))
    random = sf.small_world(matrix_of(clique)).to_pandas().set_index("graph").loc["random"]
    assert (
        np.isnan(random.sigma) and np.isnan(random.path_ratio) and 0 < random.efficiency_ratio < 0.1
    )
