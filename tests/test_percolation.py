"""Percolation: the curve against SciPy's components, its estimates, its summary and its figure."""

from dataclasses import replace

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats
from scipy.sparse.csgraph import connected_components

import spikeflow as sf
from spikeflow.analyses.percolation import COLUMNS, COMMON_THRESHOLDS, MOST_ROWS, percolation
from spikeflow.basics.arrow import columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.dynamics.result import Run
from spikeflow.figures.percolation import draw
from spikeflow.storage.schemas import POINT
from spikeflow.tables.percolation import SUMMARY, over_replicates
from test_tables import planted, points


def run_of(neurons, u, v, flow):
    """A run with these two-way flows, each split between its directions."""
    u, v, flow = (np.asarray(each, np.int64) for each in (u, v, flow))
    values = np.r_[flow // 3, flow - flow // 3]
    matrix = sp.csr_array((values, (np.r_[u, v], np.r_[v, u])), (neurons, neurons))
    return Run(np.zeros(neurons), matrix, "frozen", np.zeros(0), np.zeros(matrix.nnz, np.uint8))


def random_run(neurons, share, flows, seed=0):
    rng = np.random.default_rng(seed)
    u, v = np.nonzero(np.triu(rng.random((neurons, neurons)) < share, 1))
    return run_of(neurons, u, v, rng.integers(flows, size=len(u)))


def assert_equals_scipy(run):
    table, neurons = percolation(run, all_rows=True).to_pandas(), run.flow.shape[0]
    entries, dense = run.flow.tocoo(), run.flow.toarray()
    u, v = (each[entries.row < entries.col] for each in (entries.row, entries.col))
    flow = dense[u, v] + dense[v, u]
    assert table.threshold_scanned.tolist() == sorted({0, *flow})
    for row in table.itertuples():
        kept = flow >= row.threshold_scanned
        graph = sp.coo_array((np.ones(kept.sum()), (u[kept], v[kept])), (neurons, neurons))
        count, labels = connected_components(graph, directed=False)
        *others, largest = np.sort(np.bincount(labels))
        assert (row.edges, row.components, row.largest_component) == (kept.sum(), count, largest)
        assert row.susceptibility == sum(size * (size - 1) for size in others) / neurons


def test_a_simulated_curve_equals_scipys_components_at_every_threshold():
    assert_equals_scipy(sf.simulate(sf.generate(1, -3.5).weights, charge=30, threads=1))


@pytest.mark.parametrize(
    ("share", "flows"), [(0.02, 4), (0.1, 2), (0.1, 12), (1, 30), (0.04, 2**60)]
)
def test_ties_pieces_and_huge_flows_equal_scipys_components(share, flows):
    for seed in range(3):
        assert_equals_scipy(random_run(50, share, flows, seed))


def test_the_critical_point_is_where_the_core_breaks_and_not_where_leaves_are_shed():
    # Two chains of 5 at flow 90 and a bridge of 50. Then 30 leaves, with flows 1 to 30.
    u, v = [*range(9), *[0] * 30], range(1, 40)
    run = run_of(40, u, v, [90] * 4 + [50] + [90] * 4 + [*range(1, 31)])
    row = percolation(run).to_pylist()[0]
    assert (row["critical_threshold"], row["half_threshold"]) == (90, 22)
    assert (row["critical_kept_share"], row["critical_giant_share"]) == (8 / 39, 5 / 40)
    assert row["critical_susceptibility"] == 20 / 40


def test_a_random_graph_breaks_at_a_mean_degree_of_one_and_so_does_its_thinning():
    neurons = 20_000
    rng = np.random.default_rng(1)
    pairs = np.unique(np.sort(rng.integers(neurons, size=(2 * neurons, 2))), axis=0)
    u, v = pairs[pairs[:, 0] < pairs[:, 1]].T
    table = percolation(run_of(neurons, u, v, rng.permutation(len(u)))).to_pandas()
    assert table.critical_kept_share[0] == pytest.approx(0.25, abs=0.03)
    assert table.thinned_critical_kept_share[0] == pytest.approx(0.25, abs=0.03)
    assert (table.thinned_components - table.components).abs().max() < 2 * neurons**0.5


def test_thinning_keeps_as_many_synapses_and_chooses_them_uniformly():
    # Of the 20 ways to keep half of this graph, 4 are triangles and the rest are trees.
    run = run_of(4, *np.triu_indices(4, 1), range(1, 7))
    tables = [percolation(run, seed=seed, threads=1).to_pydict() for seed in range(300)]
    curves = np.array([table["thinned_components"] for table in tables])
    assert (curves[:, [0, 1, 2, 3, 5, 6]] == [1, 1, 1, 1, 2, 3]).all()
    assert stats.binomtest(int((curves[:, 4] == 2).sum()), 300, 4 / 20).pvalue > 0.01
    # The only peak is two separate synapses.
    shares = [table["thinned_critical_kept_share"][0] for table in tables]
    assert [share and round(6 * share, 9) for share in shares] == [
        2 if table["thinned_susceptibility"][5] else None for table in tables
    ]


def test_fewer_rows_keep_the_estimates_the_transition_and_the_common_thresholds():
    run = random_run(300, 0.1, 10**5)
    whole = percolation(run, all_rows=True, threads=1).to_pandas().set_index("threshold_scanned")
    few = percolation(run, threads=3).to_pandas().set_index("threshold_scanned")
    assert MOST_ROWS / 2 < len(few) <= MOST_ROWS < len(whole)
    assert few.equals(whole.loc[few.index])
    assert few.susceptibility.idxmax() == whole.susceptibility.idxmax() == few.critical_threshold[0]
    common = COMMON_THRESHOLDS[whole.index[-1] >= COMMON_THRESHOLDS]
    assert {few.half_threshold[0], *whole.index[whole.index.searchsorted(common)]} <= {*few.index}


@pytest.mark.parametrize(("neurons", "share"), [(0, 0), (1, 0), (9, 0), (9, 1), (60, 0.01)])
def test_a_run_without_flow_has_one_row_and_no_threshold(neurons, share):
    (row,) = percolation(random_run(neurons, share, 1)).to_pylist()
    assert row["critical_threshold"] is row["half_threshold"] is None
    assert row["kept_share"] == (1 if share else None)


def test_a_run_that_has_lost_its_unused_synapses_is_refused():
    run = random_run(20, 0.5, 3)
    with pytest.raises(InputError, match="stored zeros"):
        percolation(replace(run, flow=run.flow + run.flow))


def test_the_summary_is_over_the_replicates_that_have_a_value():
    tables = [percolation(random_run(60, 0.2, flows, flows)) for flows in (50, 60, 70, 1)]
    (row,) = over_replicates(tables, False)["percolation_summary"].to_pylist()
    values = [table["critical_threshold"][0].as_py() for table in tables[:3]]
    assert (row["replicates"], row["critical_replicates"], row["neurons"]) == (4, 3, 60)
    assert [row[f"critical_threshold{part}"] for part in ("", "_sd", "_low", "_high")] == (
        pytest.approx(
            [
                np.mean(values),
                stats.tstd(values),
                *stats.ttest_1samp(values, 0).confidence_interval(),
            ]
        )
    )
    (row,) = over_replicates(tables[2:], False)["percolation_summary"].to_pylist()
    assert (row["critical_threshold"], row["critical_threshold_low"]) == (values[2], None)


@pytest.mark.filterwarnings("error")
def test_the_figure_has_each_points_critical_threshold_and_counts_those_without():
    rows, summary, axes = [], [], {"beta": [1, 10, np.inf], "neuron_count": None, "keep": None}
    for point in points(**axes, threshold=None):
        flows = 1 if point["beta"] == 1 else 99
        tables = [percolation(random_run(40, 0.3, flows, seed)) for seed in range(2)]
        for replicate, table in enumerate(tables):
            rows += [point | row | {"replicate": replicate} for row in table.to_pylist()]
        summary.append(point | over_replicates(tables, False)["percolation_summary"].to_pylist()[0])
    table = table_of(columns(POINT, COLUMNS), rows).to_pandas()
    summary = table_of(columns(POINT, SUMMARY), summary).to_pandas()
    figure = draw(table, summary, planted(points(**axes, replicate=[0, 1])), "")
    (axes,) = (axes for axes in figure.axes if axes.get_ylabel() == "critical θ")
    np.testing.assert_array_equal(axes.lines[0].get_ydata(), summary.critical_threshold)
    assert [label.get_text() for label in axes.get_xticklabels()] == ["1", "10", "∞"]
    words = " ".join(text.get_text() for text in figure.texts).replace("\n", " ")
    assert "critical threshold in 2 graphs" in words and "of 2 replicates" in words
