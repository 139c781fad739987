"""The real workflow, on users' files, odd points, mistakes and interruptions."""

import os
import re
import resource
import signal
import subprocess
import time

import networkx as nx
import numpy as np
import pytest
import yaml

import spikeflow as sf
from conftest import ROOT, Workflow, spikeflow
from spikeflow.sweep.stages import ANALYSES


@pytest.mark.parametrize(
    ("config", "message"),
    [({"raduis": 5}, "did you mean radius"), ({"radius": 3000}, "1.1e+09 neurons")],
)
def test_a_mistake_stops_the_workflow_before_any_job(tmp_path, config, message):
    output = Workflow(tmp_path, **config).run(ok=False)
    assert (
        message in output.splitlines()[-1]
        and "File " not in output
        and not (tmp_path / "results").exists()
    )


def test_a_number_that_yaml_would_misread_stops_the_workflow(tmp_path):
    (file := tmp_path / "study.yaml").write_text("radius: [05, 010]")
    output = Workflow(tmp_path).run("--configfile", str(file), "--dry-run", ok=False)
    assert "YAML reads 010" in output.splitlines()[-1]


@pytest.mark.slow
def test_interrupted_runs_end_with_the_undisturbed_numbers(tmp_path):
    workflow = Workflow(
        tmp_path, radius=3, alpha=-2.5, beta=1, iterations="1e8", checkpoint_seconds=0.1
    )

    def saved_at():
        return [file.stat().st_mtime_ns for file in workflow.results.rglob("checkpoint.npz")]

    for interruption in (signal.SIGINT, signal.SIGKILL):
        before = saved_at()
        process = subprocess.Popen(
            workflow.command("tables"), start_new_session=True, stderr=subprocess.DEVNULL
        )
        while saved_at() == before:
            assert process.poll() is None
            time.sleep(0.02)
        os.killpg(process.pid, interruption)
        assert process.wait() != 0 and not list(workflow.results.rglob("flow.parquet"))

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (200_000, 200_000))

    before = saved_at()
    full = subprocess.run(
        workflow.command("tables"), preexec_fn=small_disk, capture_output=True, text=True
    )
    assert full.returncode and "File too large" in full.stderr and saved_at() == before

    workflow.run("tables")
    row = workflow.table("runs").iloc[0]
    run = sf.simulate(
        sf.generate(3, seed=row.network_seed).weights, beta=1, iterations=10**8, seed=row.run_seed
    )
    assert (
        sf.load(workflow.results / row.folder).run.flow != run.flow
    ).nnz == 0 and row.energy == run.energy
    assert "going on from iteration" in next(workflow.results.rglob("simulate.log")).read_text()
    assert not saved_at() and not list(workflow.results.rglob("*.partial"))


@pytest.mark.slow
def test_an_empty_network_gets_through_every_analysis_and_figure(tmp_path):
    analyses = [stage.name for stage in ANALYSES]
    workflow = Workflow(tmp_path, radius=0, alpha=-2, analyses=f"[{','.join(analyses)}]")
    workflow.run()
    row = workflow.table("runs").iloc[0]
    assert (row.neurons, row.components, row.transfers) == (0, 0, 0)
    assert row[["average_path_length", "diameter", "clustering", "edge_density"]].isna().all()
    assert all((workflow.results / f"figures/{name}.pdf").exists() for name in analyses)


@pytest.mark.slow
def test_analyses_of_a_threshold_sweep(tmp_path):
    workflow = Workflow(
        tmp_path, radius=2, alpha=-2.5, threshold="[1,1e9]", analyses="[small_world,evolution]"
    )
    workflow.run("tables", "draw")
    runs, thinned = (
        workflow.table("runs"),
        workflow.table("small_world").query("graph == 'thinned'"),
    )
    assert (
        runs.flow_synapses[1] == 0
        and runs.components[1] == runs.neurons[1]
        and runs.diameter.isna()[1]
    )
    assert thinned.sigma.iloc[0] == pytest.approx(1, abs=0.01) and thinned.sigma.isna().iloc[1]
    assert workflow.table("evolution").iloc[-1].clustering == runs.clustering[0]


def test_own_networks(tmp_path):
    graph = nx.relabel_nodes(nx.powerlaw_cluster_graph(80, 3, 0.5, seed=1), lambda u: f"<cell> {u}")
    edges = tmp_path / "my {worm}'s $net$.csv"
    nx.to_pandas_edgelist(graph).to_csv(edges, index=False)
    (tmp_path / "cells.txt").write_text(
        "x y\n" + "".join(f"{i % 7 / 2} {i // 7 / 2}\n" for i in range(49))
    )
    networks = [edges.name, {"file": "cells.txt", "format": "coordinates"}]
    config = {
        "generate": False,
        "alpha": -3,
        "networks": networks,
        "compare": {"a|b_$": edges.name},
    }
    (tmp_path / "study.yaml").write_text(yaml.safe_dump(config))
    workflow, flags = Workflow(tmp_path), ["--configfile", str(tmp_path / "study.yaml")]
    workflow.run("tables", "draw", "graphml", *flags)

    runs, measured = (
        workflow.table("runs").set_index("network"),
        workflow.table("comparison").iloc[0],
    )
    assert (
        runs.neurons.to_dict() == {edges.stem: 80, "cells": 49}
        and runs.synapses[edges.stem] == graph.size()
    )
    exported = nx.read_graphml(workflow.results / runs.folder[edges.stem] / "graph.graphml")
    exported = nx.relabel_nodes(exported, dict(exported.nodes(data="label")))
    assert exported.size() > 100 and all(graph.has_edge(*edge) for edge in exported.edges)
    printed = dict(
        line.split(maxsplit=1) for line in spikeflow("measure", edges).stdout.splitlines()
    )
    for name, expected in (
        ("average_path_length", nx.average_shortest_path_length(graph)),
        ("diameter", nx.diameter(graph)),
        ("clustering", nx.average_clustering(graph)),
    ):
        assert measured[name] == pytest.approx(expected) == float(printed[name])
    assert r"a\|b\_\$" in (workflow.results / "tables/comparison.md").read_text("utf-8")


@pytest.mark.slow
def test_import_as_a_module_with_a_partial_config(tmp_path):
    (tmp_path / "Snakefile").write_text(
        f"module spikes:\n    snakefile: {str(ROOT / 'workflow/Snakefile')!r}\n"
        "    config: {'radius': 4.5, 'alpha': -3.5, 'charge': 3, "
        "'exact_paths_up_to': 100, 'path_precision': 0.1}\n"
        "    prefix: 'inner'\n"
        "use rule * from spikes as spikes_*\n"
    )
    Workflow(tmp_path, tmp_path / "Snakefile").run("spikes_tables", "spikes_draw")
    row = Workflow(tmp_path / "inner").table("runs").iloc[0]
    assert (row.radius, row.charge, row.beta, row.density) == (4.5, 3, 100, 10)
    assert not row.paths_exact and row.average_path_length_low < row.average_path_length
    assert row.diameter_lower < row.diameter_upper and row[["diameter"]].isna().all()


def test_the_command(tmp_path):
    assert spikeflow("--version").stdout == f"spikeflow {sf.__version__}\n"
    spikeflow("init", tmp_path)
    (tmp_path / "config/config.yaml").write_text("radius: 2..4\n")
    assert (
        "kept" in spikeflow("init", cwd=tmp_path).stdout
        and (tmp_path / "profiles/slurm/config.yaml").exists()
    )
    assert "6 networks, 6 runs" in spikeflow("run", "-n", cwd=tmp_path).stdout
    missing = spikeflow("measure", "nothing.csv")
    assert (missing.returncode, missing.stderr) == (
        1,
        "spikeflow: nothing.csv: there is no such file\n",
    )


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs to confine a process")
@pytest.mark.slow
def test_simulations_do_not_outnumber_the_real_cores(tmp_path):
    one_core = {min(os.sched_getaffinity(0))}
    # With no charge these end at once, but they are estimated to be worth a job each.
    config = {"radius": 0.3, "alpha": -2.5, "charge": 0, "beta": "[0,0.001]", "iterations": 1e8}
    command = Workflow(tmp_path, **config).command("tables", "--until", "simulate")
    output = subprocess.run(
        command,
        preexec_fn=lambda: os.sched_setaffinity(0, one_core),
        capture_output=True,
        text=True,
        check=True,
    ).stderr
    assert re.findall(r"(rule|Rule:) simulate", output) == ["rule", "Rule:"] * 2


@pytest.mark.slow
def test_a_network_that_cannot_move_is_refused_before_the_sweep(tmp_path):
    (tmp_path / "worm.csv").write_text("pre,post,count\na,b,3\nb,a,1\nb,c,2\nc,d,7\nd,a,1\nd,e,4\n")
    workflow = Workflow(tmp_path, radius=1, charge=9, networks="[worm.csv]")
    output = workflow.run("tables", ok=False)
    assert "worm: nothing can move" in output and "`weights: signed`" in output
    assert not workflow.results.exists()
    assert workflow.planned(beta="[0,100]")["simulate"] == 1
    # With seed 1, the one weight drawn here is positive. That is chance, and no mistake.
    (tmp_path / "pair.csv").write_text("source,target\na,b\n")
    assert workflow.planned(networks="[pair.csv]")["simulate"] == 1


@pytest.mark.slow
def test_a_cohort_is_compared_without_a_model_and_keeps_its_directions(tmp_path):
    rng = np.random.default_rng(1)
    stack = rng.random((3, 12, 12))
    np.save(tmp_path / "group.npy", stack + stack.transpose(0, 2, 1))
    arrows = nx.gnp_random_graph(15, 0.2, seed=1, directed=True)
    nx.write_graphml(arrows, tmp_path / "arrows.graphml")
    (tmp_path / "names.txt").write_text("".join(f"area {i}\n" for i in range(12)))
    cohort = {"file": "group.npy", "subject": [1, 3], "keep": [0.2, 0.5], "labels": "names.txt"}
    compare = [cohort, {"file": "arrows.graphml", "name": "</script>=1+1"}]
    workflow = Workflow(
        tmp_path, generate=False, compare=compare, analyses="[directed,degrees,evolution]"
    )
    output = workflow.run()
    assert "arrows.graphml: directed" in output and "so they get no evolution" in output
    table = workflow.table("comparison")
    assert table[["subject", "keep", "edges"]][:4].values.tolist() == [
        [subject, keep, round(keep * 66)] for subject in "13" for keep in (0.2, 0.5)
    ]
    row = workflow.table("directed").iloc[-1]
    assert (row.edges, row.reciprocity) == (arrows.size(), pytest.approx(nx.reciprocity(arrows)))
    workflow.run("--report", str(tmp_path / "report.html"))
    assert "</script>=1" not in (tmp_path / "report.html").read_text("utf-8")

    (tmp_path / "names.txt").write_text("".join(f"region {i}\n" for i in range(12)))
    workflow.run("comparison")
    assert workflow.computed == {"import_graph": 4}
    assert sf.load(workflow.results / "compare/network=group-3-keep0.5").labels[0] == "region 0"
