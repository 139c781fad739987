"""Batches: how points are shared out, what they ask for, and what a bad one costs."""

import json
import re
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import spikeflow as sf
from conftest import Workflow
from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import GRAPH
from spikeflow.figures.large_tables import rows_to_draw
from spikeflow.storage.parquet import write
from spikeflow.storage.schemas import POINT
from spikeflow.sweep.batches import Venue, share_out
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.desk import Desk, read_head
from spikeflow.sweep.file_entries import read_options
from spikeflow.sweep.orders import Orders

LAPTOP, CLUSTER = Venue(2, is_cluster=False), Venue(50, is_cluster=True)


def planned(folder, venue, **config):
    said = []
    orders = Orders(Sweep.parse(config), Desk(folder), venue, will_run=False, say=said.append)
    heads = [read_head(orders.desk.file(name, "order")) for name in orders.plan.batches]
    return heads, said


@given(st.lists(st.floats(1e-3, 1e4), max_size=300), st.integers(1, 64), st.booleans())
def test_every_folder_is_in_one_job(seconds, width, is_cluster):
    folders = {f"runs/n{i // 6}/r{i // 3}/g{i}": each for i, each in enumerate(seconds)}
    jobs = share_out(folders, {"runs/n1/r2"}, Venue(width, is_cluster))
    assert Counter(folder for _, batch in jobs for folder in batch) == Counter(list(folders))
    assert all(batch for _, batch in jobs)


def test_an_expensive_point_has_its_own_jobs_and_requests(tmp_path):
    heads, said = planned(tmp_path, CLUSTER, radius=[1, 2, 30], alpha=-2.5, threshold=[1, 2])
    own = {head["stage"]: head for head in heads if "radius=30" in head["name"]}
    shared = {head["stage"]: head for head in heads if head["name"].startswith("batches/")}
    assert len(heads) == len(own) + len(shared) == 12
    assert (own["simulate"]["threads"], shared["simulate"]["threads"]) == (2, 1)
    for request in ("memory_mb", "seconds", "priority"):
        assert own["simulate"][request] > shared["simulate"][request]
    assert own["diameter"]["after"] == [own["path_lengths"]["name"]]
    assert said[0].startswith("To do: 3 networks, 3 runs and 6 graphs.") and "57 files" in said[0]


@pytest.mark.parametrize(
    ("venue", "config", "most"),
    [
        (CLUSTER, {"radius": 1.5, "threshold": "1..5", "replicates": 500}, 50),
        (LAPTOP, {"replicates": 400}, 2400),
    ],
)
def test_jobs_are_few_however_many_points(tmp_path, venue, config, most):
    heads, _ = planned(tmp_path, venue, **config)
    assert len(heads) <= most and max(head["threads"] for head in heads) <= 8


@pytest.mark.slow
def test_batching_changes_no_number_and_keeps_the_stages(tmp_path):
    workflow = Workflow(
        tmp_path, radius="[0.8,1]", alpha=-2.5, charge=30, threshold="[1,4]", replicates=3
    )
    workflow.run("tables")
    assert len(list(workflow.results.rglob("simulate.log"))) == 1
    for row in workflow.table("runs").itertuples():
        weights = sf.generate(row.radius, seed=row.network_seed).weights
        graph = sf.flow_graph(sf.simulate(weights, charge=30, seed=row.run_seed), row.threshold)
        assert (sf.load(workflow.results / row.folder).graph != (graph > 0)).nnz == 0
        assert row.average_path_length == sf.path_lengths(graph).average
    dag = workflow.run("tables", "--rulegraph")
    names = dict(re.findall(r'(\d+)\[label = "(\w+)"', dag))
    drawn = {(names[one], names[other]) for one, other in re.findall(r"(\d+) -> (\d+)", dag)}
    chain = ["generate", "simulate", "extract", "path_lengths", "diameter"]
    assert {*pairwise(chain), ("extract", "clustering")} <= drawn


@pytest.mark.slow
def test_many_files_and_one_bad_one(tmp_path):
    names = [f"{'subject-' * 5}{number:03}.csv" for number in range(40)]
    folder = tmp_path / ("long" * 50) / ("path" * 50)
    for _ in range(14):  # together, the paths are longer than one argument of a command may be
        folder /= "d" * 220
    folder.mkdir(parents=True)
    for number, name in enumerate(names):
        (folder / name).write_text(f"a,b,-1\nb,c,2\nc,d,-{number + 1}\nd,e,1\ne,f,-2\n")
    (tmp_path / "study.yaml").write_text(
        json.dumps({"generate": False, "charge": 5, "networks": [str(folder / n) for n in names]})
    )
    good = (folder / names[7]).read_text()
    (folder / names[7]).write_text(good.replace("2", "two"))
    workflow, flags = Workflow(tmp_path), ["tables", "--configfile", str(tmp_path / "study.yaml")]
    assert names[7] in workflow.run(*flags, ok=False)
    assert (
        workflow.computed["clustering"] == 39
        and not (workflow.results / "tables/runs.parquet").exists()
    )
    (folder / names[7]).write_text(good)
    workflow.run(*flags)
    assert set(workflow.computed.values()) == {1} and len(workflow.table("runs")) == 40


@pytest.mark.parametrize(
    ("replicates", "most", "graphs", "note"),
    [(5, 1000, 100, ""), (5, 400, 40, "first 2 replicates"), (1, 60, 19, "first 19 points only")],
)
def test_a_figure_of_a_large_analysis_has_whole_graphs(tmp_path, replicates, most, graphs, note):
    points = Sweep.parse({"radius": "1..10", "replicates": replicates}).points()
    table = table_of(POINT, [point for point in points for _ in range(10)])
    write(tmp_path / "table.parquet", table)
    drawn, said = rows_to_draw(tmp_path / "table.parquet", replicates, most)
    assert drawn.groupby(["radius", "alpha", "replicate"]).size().tolist() == [10] * graphs
    assert note in said and bool(note) == bool(said)


def test_a_subject_of_a_stack_costs_its_own_share(tmp_path, monkeypatch):
    np.savez(tmp_path / "group.npz", np.ones((50, 60, 60)) + np.arange(60))
    entry = {"file": str(tmp_path / "group.npz"), "keep": 0.1}
    sweep = Sweep.parse({"generate": False, "compare": [entry]})
    (load,) = set(sweep.loads[GRAPH].values())
    assert (load.neurons, load.synapses) == pytest.approx((60, 177), rel=0.5)
    loads, load_array = [], np.load
    monkeypatch.setattr(np, "load", lambda file: loads.append(file) or load_array(file))
    for each in sweep.config["compare"].values():
        assert len(sf.read_network(**read_options(each)).upper_weights) == 177
    assert len(loads) == 1
