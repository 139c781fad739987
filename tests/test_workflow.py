"""The real workflow: its numbers, and what it reruns."""

import json
import subprocess
import sys

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest

import spikeflow as sf
from conftest import Workflow
from spikeflow.figures.study import figure_names

pytestmark = pytest.mark.xdist_group("one sweep")


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    workflow = Workflow(tmp_path_factory.mktemp("it's a $weep"), radius="[1.5,5]", alpha=-2.5)
    workflow.first_output = workflow.run()
    return workflow


def test_numbers(sweep):
    runs = sweep.table("runs")
    row = runs.iloc[1]
    weights = sf.generate(5, seed=row.network_seed).weights
    run = sf.simulate(weights, seed=row.run_seed)
    peer = igraph.Graph(
        weights.shape[0], np.transpose((run.flow + run.flow.T).nonzero()).tolist()
    ).simplify()
    assert (row.neurons, row.synapses, row.flow_synapses) == (
        peer.vcount(),
        weights.nnz // 2,
        peer.ecount(),
    )
    assert (row.iterations_run, row.transfers, row.energy, row.stop_reason) == (
        run.iterations,
        run.transfers,
        run.energy,
        "frozen",
    )
    assert (row.clustering, row.edge_density) == pytest.approx(
        (peer.transitivity_avglocal_undirected(), peer.density())
    )
    assert (
        row.diameter
        == 3
        == peer.distances(int(row.diameter_source), int(row.diameter_target))[0][0]
    )
    released = (183_400, 998_298_097, 9_863_007, 1_607_063)  # by version 0.2.0
    assert (row.flow_synapses, row.iterations_run, row.transfers, row.triangles) == released
    assert row.average_path_length == pytest.approx(2.151, abs=0.02)
    assert row.clustering_closed == pytest.approx(0.243, abs=0.005)
    assert (
        sweep.table("path_lengths").groupby("radius").pairs.sum().tolist()
        == (runs.neurons**2).tolist()
    )
    assert sweep.table("table1").clustering_closed.dropna().tolist() == [row.clustering_closed]
    stored = sf.load(sweep.results / row.folder)
    assert (stored.network.weights != weights).nnz == (stored.run.flow != run.flow).nnz == 0
    assert stored.graph.nnz == 2 * peer.ecount()


def test_outputs_and_closing_words(sweep):
    for number in range(1, 8):
        png, pdf = (
            next(sweep.results.glob(f"figures/fig{number}_*.{kind}")).read_bytes()
            for kind in ("png", "pdf")
        )
        assert (
            png.startswith(b"\x89PNG") and pdf.startswith(b"%PDF") and b"/Subtype /Image" not in pdf
        )
    for kind in ("csv", "md", "tex"):
        assert "58244" in (sweep.results / f"tables/table1.{kind}").read_text("utf-8")
    assert str(sweep.results / "figures") in sweep.first_output
    assert f"{(sweep.table('claims').verdict == 'holds').sum()} hold" in sweep.first_output
    assert len(sweep.table("timings")) == 12 and sweep.table("scaling").threads.max() == 4
    assert str(sweep.results / "report.html") in sweep.first_output
    for file in sweep.results.glob("tables/*.parquet"):
        text, table = pd.read_csv(file.with_suffix(".csv")), pd.read_parquet(file)
        numbers = table.select_dtypes("number")
        assert text.shape == table.shape
        np.testing.assert_allclose(text[numbers.columns].astype(float), numbers, rtol=1e-12)
    assert {*figure_names(sweep.results)} == {f.stem for f in sweep.results.glob("figures/*")}


def test_every_file_says_where_it_came_from(sweep, tmp_path):
    for file in sweep.results.rglob("*.parquet"):
        record = json.loads(pq.read_schema(file).metadata[b"spikeflow"])
        assert record["format_version"] == 1 and record["parameters"]["seed"] == 1, file
        assert "radius" in record["parameters"] and record["versions"]["numpy"] == np.__version__
    table = pq.read_table(next(sweep.results.rglob("graph.parquet")))
    pq.write_table(
        table.replace_schema_metadata({"spikeflow": '{"format_version": 99}'}),
        tmp_path / "graph.parquet",
    )
    with pytest.raises(ValueError, match=r"graph.parquet has format version 99"):
        _ = sf.load(tmp_path).graph


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"radius": "[1.5,5,5.000000000000001]"}, "1 network, 1 run and 1 graph"),
        ({"replicates": 2}, "2 networks, 2 runs and 2 graphs"),
        ({"beta": "[100,inf]"}, "0 networks, 2 runs and 2 graphs"),
        ({"threshold": "1..2"}, "0 networks, 0 runs and 2 graphs"),
        ({"exact_paths_up_to": 1000}, "0 networks, 0 runs and 1 graph"),
    ],
)
def test_a_change_computes_only_what_it_touches(sweep, change, expected):
    sweep.planned(**change)
    assert f"To do: {expected}." in sweep.output


def test_dry_runs_of_other_sweeps_leave_nothing_to_do(sweep):
    assert sweep.planned("all", "--cores", "1", radius="[5.0,1.5,5]", checkpoint_seconds=5) == {}


@pytest.mark.slow
def test_old_numbers_survive_other_cores_other_points_and_shrinking(sweep, tmp_path):
    other = Workflow(tmp_path, radius=1.5, alpha=-2.5)
    output = other.run("tables", "--cores", "1", "--verbose", replicates=2)
    # The scheduler runs when a job ends, and not on timers, which would pile up.
    assert 0 < output.count("Resources before job selection") <= output.count("Finished jobid")
    old = sweep.table("runs").iloc[:1]
    pd.testing.assert_frame_equal(other.table("runs").iloc[:1], old, check_exact=True)
    assert (
        other.table("runs").energy.nunique() == 2 and (other.table("summary").replicates == 2).all()
    )
    other.run("tables")
    assert not other.computed
    pd.testing.assert_frame_equal(other.table("runs"), old, check_exact=True)


def test_report(sweep, tmp_path):
    Workflow(sweep.folder).run(
        "--report", str(tmp_path / "report.html")
    )  # without the sweep's flags
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "radius: 1.5, 5\\n" in report and "21.5, 25" not in report
    assert all(
        word in report
        for word in ("1. Claims", "claims.html", "table1.html", "fig1_subgraph", "fig7_paths")
    )


def test_graphml(sweep, tmp_path):
    folder = sweep.results / sweep.table("runs").folder[0]
    subprocess.run(
        [sys.executable, "-m", "spikeflow", "export", folder, tmp_path / "a.graphml"], check=True
    )
    graph, stored = nx.read_graphml(tmp_path / "a.graphml", int), sf.load(folder)
    assert (nx.to_scipy_sparse_array(graph, weight="flow") != sf.flow_graph(stored.run)).nnz == 0
    assert [graph.nodes[u]["z"] for u in graph] == stored.positions[:, 2].tolist()
    assert igraph.Graph.Read_GraphML(str(tmp_path / "a.graphml")).ecount() == graph.size()
