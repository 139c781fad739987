"""Hubs, communities and rich clubs equal plain formulas and outside libraries, and recover what
was planted."""

import itertools
import random
from collections import Counter

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from matplotlib.text import Annotation, Text
from scipy import stats

import spikeflow as sf
from conftest import matrix_of
from spikeflow.analyses import hubs, louvain
from spikeflow.analyses.communities import communities
from spikeflow.analyses.rich_club import rich_club
from spikeflow.basics.arrow import conformed, table_of
from spikeflow.basics.errors import InputError
from spikeflow.figures import communities as communities_figure
from spikeflow.figures import hubs as hubs_figure
from spikeflow.figures import rich_club as rich_club_figure
from spikeflow.graph.csr import rows_of
from spikeflow.kernel.random import stream_keys
from spikeflow.storage.schemas import POINT, RUNS
from spikeflow.tables import communities as communities_table
from spikeflow.tables.hubs import over_replicates
from spikeflow.tables.hubs_agreement import reliability, spearman

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "error::RuntimeWarning")

GRAPH = nx.disjoint_union(
    nx.powerlaw_cluster_graph(150, 3, 0.5, seed=1), nx.gnm_random_graph(30, 25, seed=1)
)
MATRIX = matrix_of(GRAPH)
NO_RUNS = RUNS.empty_table().to_pandas()


def unweighted(graph):
    return matrix_of(nx.convert_node_labels_to_integers(graph)) != 0


def parts_of(table):
    return {frozenset(nodes) for _, nodes in table.groupby("community").node}


def gathered(*points_and_tables):
    """Tables behind their points' columns, as a figure gets them."""
    frames = []
    for point, table in points_and_tables:
        own = table.to_pandas()
        before = table_of(POINT, [point] * len(own)).to_pandas()
        frames.append(before.drop(columns=own.columns, errors="ignore").join(own))
    return pd.concat(frames, ignore_index=True)


def words_in(figure):
    return " ".join(" ".join(each.get_text().split()) for each in figure.findobj(Text))


def test_modularity_and_roles_follow_their_definitions():
    table = communities(MATRIX, [f"n{u}" for u in GRAPH]).to_pandas()
    parts, community = parts_of(table), table.community.tolist()
    assert table.modularity[0] == pytest.approx(nx.community.modularity(GRAPH, parts))
    assert table.modularity[0] == pytest.approx(
        igraph.Graph.from_networkx(GRAPH).modularity(community)
    )
    assert (table.communities[0], table.isolated[0]) == (len(parts), nx.number_of_isolates(GRAPH))
    assert table.label[7] == "n7" and (np.diff(np.bincount(community)) <= 0).all()
    links = [Counter(community[v] for v in GRAPH[u]) for u in GRAPH]
    for u, row in table.iterrows():
        degree = GRAPH.degree[u]
        participation = 1 - sum((n / degree) ** 2 for n in links[u].values()) if degree else np.nan
        fellows = [links[v][row.community] for v in GRAPH if community[v] == row.community]
        z = (links[u][row.community] - np.mean(fellows)) / (np.std(fellows) or np.nan)
        assert [row.participation, row.within_module_z] == pytest.approx(
            [participation, z], nan_ok=True
        )


def test_planted_communities_are_found_and_chance_ones_are_not():
    planted = nx.random_partition_graph([20, 30, 40, 50], 0.5, 0.03, seed=1)
    table = communities(matrix_of(planted)).to_pandas()
    assert parts_of(table) == set(map(frozenset, planted.graph["partition"]))
    assert table.modularity[0] > table.null_modularity[0] + 0.3
    chance = communities(matrix_of(nx.gnm_random_graph(200, 600, seed=1))).to_pandas().iloc[0]
    assert chance.modularity > 0.3
    assert abs(chance.modularity - chance.null_modularity) < 3 * chance.null_sd < 0.03


@pytest.mark.parametrize(
    "graph", [nx.karate_club_graph(), nx.les_miserables_graph(), nx.davis_southern_women_graph()]
)
def test_modularity_is_as_high_as_leidens_on_real_graphs(graph):
    random.seed(1)  # which igraph draws from
    peer = igraph.Graph.from_networkx(graph)
    best = max(peer.community_leiden("modularity", n_iterations=-1).modularity for _ in range(10))
    assert communities(unweighted(graph))["modularity"][0].as_py() > 0.99 * best


def test_a_community_in_pieces_is_split(monkeypatch):
    monkeypatch.setattr(louvain, "_louvain", lambda *_: np.zeros(6, np.uint32))
    triangles = matrix_of(nx.disjoint_union(nx.cycle_graph(3), nx.cycle_graph(3)))
    found = louvain.best_partition(rows_of(triangles), stream_keys(1), 1)
    assert found.community.tolist() == [0, 0, 0, 1, 1, 1] and found.modularity == 0.5


def test_only_the_seed_changes_a_result():
    for analysis, options in ((communities, {}), (rich_club, {"nulls": 45})):
        one, three, other = (
            analysis(MATRIX, seed=seed, threads=threads, **options)
            for seed, threads in ((1, 1), (1, 3), (2, 1))
        )
        assert one.equals(three) and not one.equals(other)


def test_communities_over_replicates():
    graphs = [nx.karate_club_graph(), nx.cycle_graph(9), nx.empty_graph(3), nx.empty_graph(0)]
    tables = [communities(unweighted(graph)) for graph in graphs]
    (row,) = communities_table.over_replicates(tables, False)["communities_summary"].to_pylist()
    modularities = [0.4197896, 1 / 3]  # the known optima
    assert row["replicates"] == 4 and row["communities"] == pytest.approx((4 + 3 + 3) / 3)
    assert row["modularity"] == pytest.approx(np.mean(modularities))
    assert row["modularity_sd"] == pytest.approx(np.std(modularities, ddof=1))
    assert row["participation"] == pytest.approx(
        np.mean([table["participation"].to_numpy().mean() for table in tables[:2]])
    )


def test_rich_club_equals_networkx():
    table = rich_club(MATRIX, nulls=3).to_pandas()
    assert table.set_index("k").phi.to_dict() == pytest.approx(
        nx.rich_club_coefficient(GRAPH, normalized=False)
    )
    for row in table.itertuples():
        club = GRAPH.subgraph(u for u, degree in GRAPH.degree if degree > row.k)
        assert (row.nodes, row.edges) == (len(club), club.number_of_edges())


def test_rich_club_nulls_are_all_graphs_with_those_degrees():
    graph = nx.Graph([(0, 1), (0, 2), (1, 2), (0, 3), (1, 4), (2, 5)])
    among_three = [
        sum(v < 3 for _, v in edges)
        for edges in itertools.combinations(itertools.combinations(range(6), 2), 6)
        if Counter(itertools.chain(*edges)) == dict(graph.degree)
    ]
    assert set(among_three) == {3}  # the leaves leave no choice, so this is no rich club
    assert (
        rich_club(matrix_of(graph), nulls=20).to_pandas().iloc[1][["normalised", "p"]].eq(1).all()
    )

    graph = nx.Graph([(0, 1), (0, 2), (0, 3), (1, 4), (1, 5), (2, 3), (4, 5)])
    joined = [
        (0, 1) in edges
        for edges in itertools.combinations(itertools.combinations(range(6), 2), 7)
        if Counter(itertools.chain(*edges)) == dict(graph.degree)
    ]
    row = rich_club(matrix_of(graph)).to_pandas().iloc[2]
    assert (row.nulls, row.phi, row.null_low, row.null_high) == (1000, 1, 0, 1)
    assert row.null_phi == pytest.approx(np.mean(joined), abs=0.05)
    assert row.p == pytest.approx((1 + 1000 * row.null_phi) / 1001)
    assert row.normalised == pytest.approx(1 / row.null_phi)


def test_a_planted_club_is_found_and_a_random_graph_has_none():
    graph = nx.gnm_random_graph(300, 1500, seed=1)
    chance = rich_club(matrix_of(graph), nulls=99).to_pandas().query("nodes >= 50")
    assert chance.normalised.between(0.85, 1.15).all() and chance.p.min() > 0.01
    graph.add_edges_from(itertools.combinations(range(20), 2))
    club = rich_club(matrix_of(graph), nulls=99).to_pandas().query("nodes == 20").iloc[0]
    assert club.phi == 1 and club.normalised > 3 and club.p == 0.01


def test_degenerate_graphs_and_bad_input():
    for nodes in (0, 1, 4):
        empty = matrix_of(nx.empty_graph(nodes))
        table = communities(empty).to_pandas()
        assert len(table) == nodes
        assert table[["modularity", "participation", "null_modularity"]].isna().all(axis=None)
        assert rich_club(empty)["phi"].to_pylist() == [None]
    for nodes in (2, 5):
        complete = matrix_of(nx.complete_graph(nodes))
        assert communities(complete)["communities"][0].as_py() == 1
        assert set(rich_club(complete, nulls=1)["normalised"].to_pylist()) == {1}
    with pytest.raises(InputError, match="labels"):
        communities(MATRIX, ["one"])
    with pytest.raises(InputError, match="nulls"):
        rich_club(MATRIX, nulls=0)


def test_hubs_of_a_run():
    network = sf.generate(1, seed=1)
    run = sf.simulate(network.weights, charge=5, iterations=2000)
    table = hubs.hubs(run, network).to_pandas()
    flow = run.flow.toarray()
    assert (table.degree == (network.weights.toarray() != 0).sum(axis=1)).all()
    assert (table.final_charge == 5 + table.charge_received - flow.sum(axis=1)).all()
    assert (table[list("xyz")].to_numpy() == network.positions).all()
    with pytest.raises(InputError, match="neurons"):
        hubs.hubs(run, sf.generate(0.5))


def planted_runs(count, nodes=40, seed=1, **same):
    """Charge follows degree, but node 3 gets far more."""
    rng = np.random.default_rng(seed)
    degree = rng.integers(2, 30, nodes)
    mean = degree * np.where(np.arange(nodes) == 3, 50, 1)
    tables = []
    for _ in range(count):
        charge = (mean * rng.lognormal(size=nodes)).astype(int)
        data = {"node": np.arange(nodes), "degree": degree + rng.integers(0, 3, nodes)}
        data |= {"charge_received": charge, "final_charge": charge // 30}
        tables.append(conformed(pa.table(data | same), hubs.COLUMNS))
    return tables


def stacked(tables, name):
    return np.array([table[name].to_numpy() for table in tables])


def test_hubs_over_replicates_equal_plain_statistics():
    runs = planted_runs(7)
    made = over_replicates(runs, True)
    table, (summary,) = made["hubs"].to_pandas(), made["hubs_summary"].to_pylist()
    charge, degree = stacked(runs, "charge_received"), stacked(runs, "degree")
    ranks = pd.DataFrame(charge).rank(axis=1, ascending=False)
    line = stats.linregress(np.log(degree.mean(0)), np.log2(1 + charge.mean(0)))
    fitted = line.intercept + line.slope * np.log(degree.mean(0))
    expected = {
        "charge_received": charge.mean(0),
        "charge_received_sd": pd.DataFrame(charge).std(),
        "charge_received_low": charge.min(0),
        "rank": pd.Series(charge.mean(0)).rank(ascending=False),
        "rank_sd": ranks.std(),
        "rank_high": ranks.max(),
        "top_share": (ranks <= 4).mean(),
        "charged_share": (charge >= 30).mean(0),
        "residual": np.log2(1 + charge.mean(0)) - fitted,
        "second_run": charge[1],
    }
    for name, values in expected.items():
        np.testing.assert_allclose(table[name], values, atol=1e-9, err_msg=name)
    assert table.residual.idxmax() == 3 and table.replicate.isna().all()

    def unexplained(run):
        x, y = stats.rankdata(degree[run]), stats.rankdata(charge[run])
        return y - np.polyval(np.polyfit(x, y, 1), x)

    pairs = list(itertools.combinations(range(7), 2))
    expected = {
        "stability": [stats.spearmanr(charge[a], charge[b])[0] for a, b in pairs],
        "stability_beyond_degree": [stats.pearsonr(*map(unexplained, pair))[0] for pair in pairs],
        "degree_spearman_single": [stats.spearmanr(charge[a], degree[a])[0] for a in range(7)],
        "degree_spearman_mean": stats.spearmanr(charge.mean(0), degree.mean(0))[0],
    }
    for name, values in expected.items():
        assert summary[name] == pytest.approx(np.mean(values)), name


@pytest.mark.parametrize("runs", [3, 10])
def test_reliability_foretells_the_agreement_with_fresh_runs(runs):
    rng = np.random.default_rng(1)
    charge = rng.lognormal(0, 0.4, 4000) * rng.lognormal(size=(2, runs, 4000))
    assert reliability(charge[0]) == pytest.approx(spearman(*charge.mean(axis=1)), abs=0.05)


def test_different_neurons_are_never_averaged():
    runs = [*planted_runs(1, 40), *planted_runs(1, 0), *planted_runs(1, 30, seed=2)]
    made, same = over_replicates(runs, False), over_replicates(runs[:1] * 2, True)
    table, (summary,) = made["hubs"].to_pandas(), made["hubs_summary"].to_pylist()
    assert table.replicate.tolist() == [0] * 40 + [2] * 30
    assert table.charge_received[40:].tolist() == runs[2]["charge_received"].to_pylist()
    assert summary["stability"] is summary["reliability"] is summary["degree_spearman_mean"] is None
    assert summary["degree_spearman_single"] > 0.2
    assert all(made[name].schema == same[name].schema for name in made)
    with pytest.raises(InputError, match="same_neurons"):
        over_replicates(runs, True)


def test_runs_that_never_moved_have_no_hubs():
    still = planted_runs(2, charge_received=np.zeros(40, int))
    made = over_replicates(still, True)
    assert set(made["hubs"]["top_share"].to_pylist()) == {0}
    assert made["hubs_summary"].to_pandas().iloc[0, 2:].isna().all()
    moved = planted_runs(3)
    mixed, alone = (over_replicates(runs, True)["hubs_summary"] for runs in (moved + still, moved))
    assert mixed["stability"] == alone["stability"]
    assert "No charge moved" in words_in(figure_of_hubs(({"network": "still"}, made)))


def figure_of_hubs(*points):
    table, summary = (
        gathered(*((point, made[name]) for point, made in points))
        for name in ("hubs", "hubs_summary")
    )
    return hubs_figure.draw(table, summary, NO_RUNS, "")


def test_the_figure_of_hubs_names_them_and_states_their_agreement():
    places = dict(zip("xyz", np.random.default_rng(1).normal(size=(3, 40)), strict=True))
    made = over_replicates(planted_runs(5, label=[f"${u}^$" for u in range(40)], **places), True)
    figure = figure_of_hubs(({"network": "atlas"}, made))
    figure.draw_without_rendering()  # which fails on a name that is taken for mathematics
    stability = made["hubs_summary"]["stability"][0].as_py()
    assert f"between runs: {stability:.2f}" in words_in(figure)
    names = figure.findobj(Annotation)
    assert names[0].get_text() == "1. $3^$" and tuple(names[0].xy) == (
        places["x"][3],
        places["y"][3],
    )
    boxes = [Text.get_window_extent(name) for name in names]
    assert not any(one.overlaps(other) for one, other in itertools.combinations(boxes, 2))


def test_the_figure_of_hubs_says_what_it_leaves_out(monkeypatch):
    monkeypatch.setattr(hubs_figure, "MOST_POINTS", 2)
    made = over_replicates(planted_runs(3), False)
    words = words_in(figure_of_hubs(*(({"radius": radius}, made) for radius in (1, 2, 3))))
    assert "R = 3: 40 nodes, the first of 3 replicates" in words and "R = 2" not in words
    assert "the 2 points named, of 3" in words and "fixed_network: true" in words


def test_figures_of_observed_graphs():
    graphs = {"karate": unweighted(nx.karate_club_graph()), "bare": matrix_of(nx.empty_graph(3))}
    found = gathered(*(({"network": name}, communities(g)) for name, g in graphs.items()))
    figure = communities_figure.draw(found, None, NO_RUNS, "")
    assert "modularity in 1 graph" in words_in(figure)
    heights = [y for line in figure.axes[0].lines for y in line.get_ydata()]
    assert {found.modularity[0], found.null_modularity[0]} <= set(heights)
    clubs = gathered(*(({"network": name}, rich_club(g, nulls=5)) for name, g in graphs.items()))
    figure = rich_club_figure.draw(clubs, None, NO_RUNS, "")
    assert "5 for each graph" in words_in(figure) and "p cannot reach" in words_in(figure)
    drawn = figure.axes[1].lines[0].get_ydata()
    assert list(drawn) == clubs.query("nodes >= 5").normalised.tolist()
