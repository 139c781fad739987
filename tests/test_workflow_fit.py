"""A fit through the workflow, to graphs that the models made themselves."""

import numpy as np
import pytest
import scipy.sparse as sp
import yaml

import spikeflow as sf
from conftest import Workflow
from spikeflow.basics.errors import InputError
from spikeflow.fitting.baselines import matching_edges
from spikeflow.graph.threshold import greatest_flows
from spikeflow.sweep.config import Sweep
from spikeflow.tables.fit import at_edge

pytestmark = pytest.mark.xdist_group("one fit")
POSITIONS = np.random.default_rng(1).uniform(0, 100, (100, 3)).round(2)
KEEP, EDGES = 0.1, 495


def spike_flow(seed):
    run = sf.simulate(sf.wire(POSITIONS / 40, -8, seed=seed).weights, charge=50, seed=seed)
    return sf.flow_graph(run, keep=KEEP).toarray() > 0


def matching(seed):
    ends = matching_edges(POSITIONS, EDGES, -2, 0.4, seed)
    upper = sp.coo_array((np.ones(EDGES), ends), shape=(100, 100)).toarray()
    return upper + upper.T


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("fit")
    np.savetxt(folder / "xyz.csv", POSITIONS, "%.2f", ",", header="x,y,z", comments="")
    np.save(folder / "flows.npy", np.array([spike_flow(seed) for seed in range(3)], int))
    for name, seed in (("grown", 1), ("other", 2)):
        np.savetxt(folder / f"{name}.csv", matching(seed), "%d", ",")
    config = {
        "generate": False,
        "fit": [
            {"file": "flows.npy", "coordinates": "xyz.csv"},
            {"file": "grown.csv", "holdout": "other.csv", "coordinates": "xyz.csv"},
        ],
        "fit_models": {
            "spatial": {"eta": [-3, -2], "replicates": 2},
            "matching": {"eta": "-4..0", "gamma": "0..0.8:0.2", "replicates": 3},
        },
        **{"scale": "20..60:10", "alpha": [-8, -2], "charge": 50, "keep": KEEP},
        **{"replicates": 3, "fresh_runs": 4},
    }
    (folder / "config").mkdir()
    (folder / "config/config.yaml").write_text(yaml.safe_dump(config))
    workflow = Workflow(folder)
    workflow.output = workflow.run("draw_fit")
    return workflow


def test_planted_parameters_are_recovered(fitted):
    best = fitted.table("fit_best").set_index(["network", "model"])
    flows, grown = best.loc["flows", "spike_flow"], best.loc["grown", "matching"]
    assert (flows.alpha, flows.subjects) == (-8, 3) and abs(flows.scale - 40) <= 10
    assert abs(grown.eta + 2) <= 1 and abs(grown.gamma - 0.4) <= 0.21
    assert best.ks_energy["flows"].idxmin() == "spike_flow"
    assert grown.ks_energy_high < best.ks_energy_low["grown", "spatial"]
    assert len(best) == 4 * (1 + 3 + 1) and best.enough_edges["flows", "spike_flow"]
    assert flows.at_edge == "alpha" and "widen it in alpha" in fitted.output
    assert grown.floor_ks_energy == sf.ks_energy(matching(1), matching(2), POSITIONS)
    assert grown.holdout_ks_energy_low < grown.holdout_ks_energy != grown.ks_energy
    assert np.isnan(flows.holdout_ks_energy)
    assert len(list(fitted.results.glob("figures/fit_*.pdf"))) == 3


def test_each_score_is_that_of_the_stored_graph(fitted):
    scores = fitted.table("fit").query("model == 'spike_flow' and network == 'flows-2'")
    rows = fitted.table("runs").merge(scores, on=["scale", "alpha", "replicate"])
    assert len(rows) == 30 and (rows.edges == rows.flow_synapses).all()
    observed = spike_flow(1)
    for row in rows.itertuples():
        graph = sf.load(fitted.results / row.folder).graph
        assert row.ks_energy == sf.ks_energy(graph, observed, POSITIONS)


@pytest.mark.slow
def test_fresh_runs_are_the_next_replicates_and_nothing_else_is_redone(fitted, tmp_path):
    best = fitted.table("fit_best").query("network == 'flows' and model == 'spike_flow'").iloc[0]
    grid = fitted.table("fit").query("group == 'flows' and model == 'spike_flow'")
    assert best.grid_ks_energy == pytest.approx(
        grid.groupby(["scale", "alpha"]).ks_energy.mean().min()
    )
    more = fitted.copy(tmp_path)
    more.run("gather_fit", scale=best.scale, alpha=best.alpha, replicates=3 + 4)
    assert (more.computed["simulate"], more.computed["fit"]) == (4, 2)  # not spatial or matching
    later = more.table("fit").query("group == 'flows' and model == 'spike_flow' and replicate >= 3")
    assert best.ks_energy == pytest.approx(later.ks_energy.mean())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"fit": "xyz.csv"}, "has only coordinates; give the observed graph"),
        ({"fit": {"file": "grown.csv", "hold_out": 1}}, "did you mean holdout"),
        ({"fit": {"file": "grown.csv", "holdout": "no.csv"}}, "holdout: there is no file"),
        ({"fit": ["grown.csv", "grown.csv"]}, "two entries are called 'grown'"),
        ({"fit_models": {"spatial": {"gamma": 1}}}, "spatial: unknown key 'gamma'"),
        ({"fit_models": ["matchng"]}, "did you mean matching"),
        ({"fit_models": {"spike_flow": {"alpha": -3}}}, "its grid is the sweep"),
        ({"fit_models": {"matching": {"eta": "-9..9:0.001"}}}, "more than 100,000 runs"),
    ],
)
def test_mistakes_are_named(fitted, monkeypatch, change, message):
    monkeypatch.chdir(fitted.folder)
    with pytest.raises(InputError, match=message):
        Sweep.parse({"fit": {"file": "grown.csv", "coordinates": "xyz.csv"}} | change)


def test_baselines_alone_need_no_simulation(fitted, monkeypatch):
    monkeypatch.chdir(fitted.folder)
    entry = {"file": "grown.csv", "coordinates": "xyz.csv"}
    sweep = Sweep.parse({"generate": False, "fit": entry, "fit_models": ["Matching"]})
    assert len(sweep.fits) == 1 and not list(sweep.points())


def test_only_a_swept_number_can_be_at_the_edge():
    points = [{"a": a, "b": 1, "c": c} for a in (1, 2, 3) for c in (5, 9, "frozen")]
    assert [at_edge(points[k], points) for k in (0, 4, 5, 7)] == ["a, c", None, None, "a"]


def test_ties_in_flow_are_drawn_evenly_and_cuts_are_nested():
    flow = np.array([3, 0, 3, 9, 3, 3, 1])
    kept = np.array([greatest_flows(flow, 3, seed) for seed in range(400)])
    assert (kept.sum(axis=1) == 3).all()
    assert kept.mean(axis=0) == pytest.approx([0.5, 0, 0.5, 1, 0.5, 0.5, 0], abs=0.08)
    assert all((greatest_flows(flow, 2, seed) <= kept[seed]).all() for seed in range(20))
    assert greatest_flows(flow, 7, 1).tolist() == (flow > 0).tolist()
