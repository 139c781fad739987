"""Each analysis equals an outside library's answer, or recovers a planted one."""

import itertools
from collections import Counter

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse as sp
from scipy import optimize, special, stats

import spikeflow as sf
from conftest import matrix_of, random_weights
from spikeflow.graph.csr import rows_of, sources_of
from spikeflow.graph.pairs import keys_of
from spikeflow.graph.random_graphs import thinned, uniform_graph
from spikeflow.graph.rewiring import _propose, rewirings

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
    assert sf.spectrum(matrix, 4)["eigenvalue"].to_pylist() == [pytest.approx(3)] * 2 + [0, 0]


REPEATS = {
    "flow graph": lambda: sf.flow_graph(
        sf.simulate(sf.generate(5, -10, geometry="cube", density=0.4).weights), 500
    ),
    "copies": lambda: sp.block_diag([sp.coo_array(random_weights(60, 0.2, 1))] * 7),
    "torus": lambda: matrix_of(nx.convert_node_labels_to_integers(nx.grid_2d_graph(20, 20, True))),
    "star": lambda: matrix_of(nx.star_graph(400)),
    "small star": lambda: matrix_of(nx.star_graph(50)),
    "complete": lambda: 1e-200 * (1 - np.eye(310)),
    "huge": lambda: -1e200 * matrix_of(nx.cycle_graph(320)),
}


@pytest.mark.parametrize("name", REPEATS)
def test_spectrum_keeps_repeats_and_gives_exact_zeros(name):
    matrix = sp.csr_array(REPEATS[name]())
    every = np.linalg.eigvalsh(matrix.toarray())[::-1]
    found, norm = sf.spectrum(matrix)["eigenvalue"].to_numpy(), np.abs(every).max()
    np.testing.assert_allclose(found / norm, every[:30] / norm, rtol=0, atol=1e-10)
    assert ((found == 0) == (np.abs(every[:30]) < 1e-12 * norm)).all()
    assert (found == sf.spectrum(matrix)["eigenvalue"].to_numpy()).all()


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


@pytest.mark.parametrize(("exponent", "size"), [(2.5, 1000), (1.4, 5000)])
def test_zipf_is_fitted_from_its_start_as_scipy_would(exponent, size):
    values = np.random.default_rng(4).zipf(exponent, size)
    fit = sf.fit_power_law(values)
    assert fit["cut_off"] <= 2 and abs(fit["exponent"] - exponent) < 3 * fit["exponent_se"]
    tail = values[values >= fit["cut_off"]]
    best = optimize.minimize_scalar(
        lambda a: a * np.log(tail).mean() + np.log(special.zeta(a, fit["cut_off"])),
        bounds=(1.01, 5),
        options={"xatol": 1e-9},
    )
    assert fit["exponent"] == pytest.approx(best.x, rel=1e-6) and fit["tail_neurons"] == len(tail)
    points = np.union1d(tail, tail + 1)
    law = special.zeta(best.x, points) / special.zeta(best.x, fit["cut_off"])
    gaps = law - (tail >= points[:, None]).mean(axis=1)
    assert fit["ks_distance"] == pytest.approx(np.abs(gaps).max(), abs=1e-6)
    assert -3 < fit["truncated_log_ratio"] <= 0 and -3 < fit["lognormal_log_ratio"] <= 0


@pytest.mark.parametrize(
    "draw",
    [
        lambda rng: rng.poisson(100, 3000),
        lambda rng: rng.geometric(0.3, 500),
        lambda rng: rng.geometric(0.002, 500),
    ],
)
def test_ratios_are_those_of_plain_sums(draw):
    values = draw(np.random.default_rng(1))
    fit = sf.fit_power_law(values)
    tail = values[values >= fit["cut_off"]]
    ratios = np.arange(fit["cut_off"], 10 * tail.max()) / fit["cut_off"]
    pure = -fit["exponent"] * np.log(tail).sum()
    pure -= len(tail) * np.log(special.zeta(fit["exponent"], fit["cut_off"]))
    for name, bend in (("truncated", ratios), ("lognormal", np.log(ratios) ** 2)):

        def loss(parameters, bend=bend):
            heights = -parameters[0] * np.log(ratios) - parameters[1] * bend
            return -special.log_softmax(heights)[tail - fit["cut_off"]].sum()

        gain = -optimize.minimize(loss, [1, 1], method="Nelder-Mead").fun - pure
        assert gain > 0.05 and fit[f"{name}_log_ratio"] == pytest.approx(-gain, abs=0.002)
        assert fit[f"{name}_p"] == pytest.approx(stats.chi2.sf(2 * gain, 1), rel=0.02)


def test_the_error_covers_the_exponent_and_the_spread_that_the_cut_off_adds():
    rng = np.random.default_rng(1)
    fits = pd.DataFrame(sf.fit_power_law(rng.zipf(2.5, 1000)) for _ in range(150))
    assert 0.92 <= (abs(fits.exponent - 2.5) < 1.96 * fits.exponent_se).mean() < 1
    assert (fits[["truncated_p", "lognormal_p"]] < 0.05).mean().max() < 0.1
    # This law only tends to a power law, so its exponent depends much on the cut-off.
    fits = pd.DataFrame(sf.fit_power_law(np.ceil(3 * rng.pareto(1.5, 2000))) for _ in range(50))
    at_a_given_cut_off = (fits.exponent - 1) / np.sqrt(fits.tail_neurons)
    assert at_a_given_cut_off.mean() < 0.75 * fits.exponent.std()
    assert fits.exponent_se.mean() == pytest.approx(fits.exponent.std(), rel=0.25)


def test_odd_samples_for_a_power_law():
    for too_little in ([], np.arange(50), np.arange(1000) % 5):
        assert sf.fit_power_law(too_little) == {}
    narrow = np.random.default_rng(1).integers(0, 8, 500)
    for values in (10**15 + narrow, np.r_[1, 2, 3, 4, np.full(10_000, 5000)]):
        fit = sf.fit_power_law(values)
        assert -10 * len(values) < fit["truncated_log_ratio"] < 0
        assert fit == sf.fit_power_law(values[::-1])
    for odd in (1.5, np.nan, np.inf):
        with pytest.raises(ValueError, match="use whole numbers"):
            sf.fit_power_law([1, odd])


def run_of(weights):
    return sf.simulate(weights, charge=5, iterations=2000)


ON_A_MATRIX = {
    "simulate": lambda matrix: (run_of(matrix).energy, run_of(matrix).flow.data.tolist()),
    "path_lengths": lambda matrix: sf.path_lengths(matrix).counts.tolist(),
    "clustering": lambda matrix: sf.clustering(matrix).tolist(),
    "degrees": lambda matrix: sf.degrees(matrix, run_of(matrix), matrix),
    "small_world": lambda matrix: sf.small_world(matrix, matrix, samples=2),
    **{
        name: getattr(sf, name)
        for name in ("spectrum", "cores", "assortativity", "directed", "resilience")
    },
}


@pytest.mark.parametrize("name", ON_A_MATRIX)
@pytest.mark.parametrize(("kind", "diagonal"), [(np.float64, np.inf), (np.float32, np.nan)])
def test_a_correlation_matrix_counts_as_the_mean_of_its_halves(name, kind, diagonal):
    matrix = np.corrcoef(np.random.default_rng(1).normal(size=(30, 20)), dtype=kind)
    matrix[np.abs(matrix) < 0.2] = 0
    assert (matrix != matrix.T).any()
    mean = (matrix.astype(float) + matrix.T) / 2
    np.fill_diagonal(mean, 0)
    np.fill_diagonal(matrix, diagonal)
    function = ON_A_MATRIX[name]
    assert function(matrix) == function(sp.coo_array(matrix.T)) == function(mean)
    matrix[0, 1] = matrix[1, 0] = diagonal
    with pytest.raises(ValueError, match="finite"):
        function(matrix)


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


@pytest.mark.parametrize("density", [0.02, 0.3, 0.9])
def test_rewiring_makes_the_switches_that_a_set_of_all_edges_allows(density):
    graph = upper(nx.gnp_random_graph(150, density, seed=1))
    keys, rng = keys_of(graph).view(np.uint64), np.random.default_rng(1)
    present, proposed = set(keys.tolist()), np.zeros_like(keys)
    for _ in range(10):
        _propose(keys, rng.integers(2**63), proposed)
        for first in range(0, len(keys) - 1, 2):
            old, new = keys[first : first + 2], proposed[first : first + 2]
            if new.all() and present.isdisjoint(new.tolist()):
                present.symmetric_difference_update([*old.tolist(), *new.tolist()])
                old[:] = new
    assert keys_of(next(rewirings(graph, np.random.default_rng(1)))).tolist() == sorted(present)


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
