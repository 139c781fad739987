"""A user's own measure, and the axes that it is swept over."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy import stats

import spikeflow as sf
from conftest import Workflow
from spikeflow.basics.errors import InputError
from spikeflow.jobs.own_measure import table_from
from spikeflow.sweep.config import Sweep

MEASURE = """
import numpy as np

def measure(graph, run=None):
    triangles = (graph @ graph).multiply(graph).sum() / 6
    if run is None:
        return {"triangles": triangles}
    richest = run.charge.max()
    run.charge[:] = 0
    return {"triangles": triangles, "richest": richest, "luck": np.random.rand()}
"""


@pytest.mark.parametrize(
    ("returned", "table"),
    [
        (np.int32(3), {"m": [3]}),
        ({"a": True, "b": None, "c": "x"}, {"a": [1], "b": [None], "c": ["x"]}),
        ([5, np.nan], {"index": [0, 1], "m": [5, None]}),
        ({2: 0.5, 7: 0.1}, {"index": [2, 7], "m": [0.5, 0.1]}),
        ({"k": range(2), "all": 9}, {"k": [0, 1], "all": [9, 9]}),
        (pd.DataFrame({"k": [4], "n": [1]}).set_index("k"), {"k": [4], "n": [1]}),
        ({"alpha": 1}, "`alpha`, which is the name of a parameter"),
        ({"a": [1], "b": [1, 2]}, "different lengths: 1, 2"),
        (np.eye(2), r"shape \(2, 2\)"),
        ({"a": 1j}, "`a` as complex"),
    ],
)
def test_what_a_measure_may_return(returned, table):
    if isinstance(table, str):
        with pytest.raises(ValueError, match=table):
            table_from(returned, "m")
    else:
        assert table_from(returned, "m").to_pydict() == table


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("m.py", "def measure(G): ...", "an argument called `G`.* given: graph, "),
        ("m.py", "def measure(seed): ...", "no graph, run or network"),
        ("m.py", "def a(graph): ...\ndef b(graph): ...", "a function called `measure`"),
        ("m.py", "def measure(graph:", "not valid Python"),
        ("Graph.py", "def measure(graph): ...", "own files use that name"),
        ("my measure.py", "def measure(graph): ...", "rename"),
    ],
)
def test_mistakes_in_a_measure_are_named_before_the_sweep(tmp_path, name, text, message):
    (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        Sweep.parse({"measures": str(tmp_path / name)})


def test_a_measure_over_a_sweep_of_the_variants(tmp_path):
    (tmp_path / "mine.py").write_text(MEASURE)
    nx.write_edgelist(nx.complete_graph(5), tmp_path / "five.txt", data=False)
    model = {"law": "exponential", "decay_length": 0.5, "neuron_count": 60, "weight_mean": -0.1}
    sweep = {"radius": 1, "charge": 20, "iterations": "[0,frozen]", "keep": "[none,0.1]"}
    sweep |= {"threshold": 0, "replicates": 3, "fixed_network": True}
    workflow = Workflow(tmp_path, **model, **sweep, measures="mine.py", compare="five.txt")
    workflow.run("comparison", "results/figures/mine.pdf")
    runs, mine = workflow.table("runs"), workflow.table("mine")
    assert mine.triangles.tolist() == [*runs.triangles, 10] and mine.luck.nunique() == len(runs)
    assert runs.alpha.isna().all() and runs.network_seed.nunique() == 1
    weights = sf.generate(1, **model, seed=runs.network_seed[0]).weights
    for row in runs.itertuples():
        run = sf.simulate(weights, charge=20, iterations=row.iterations, seed=row.run_seed)
        keep = row.keep if row.keep > 0 else None
        graph, stored = (
            sf.flow_graph(run, 0, keep=keep, seed=row.run_seed),
            sf.load(workflow.results / row.folder),
        )
        assert (stored.graph != (graph > 0)).nnz == 0 and mine.richest[
            row.Index
        ] == run.charge.max()
        assert stored.run.snapshots[-1].tolist() == run.snapshots[-1].tolist()
        assert stored.run.stop_reason == run.stop_reason
        assert row.iterations != "0" or (stored.run.first_used == run.first_used).all()
        assert not keep or row.enough_edges == (row.flow_synapses == 177) == (row.transfers > 0)

    where = "iterations == 'frozen' and keep == 0.1"
    (row,) = workflow.table("mine_summary").query(f"{where} and measure == 'luck'").itertuples()
    luck = mine.query(where).luck
    assert (row.ci_low, row.ci_high) == pytest.approx(
        stats.t.interval(0.95, 2, luck.mean(), stats.sem(luck))
    )
    assert (workflow.results / "figures/mine.pdf").exists()

    (tmp_path / "mine.py").write_text(MEASURE.replace("/ 6", "/ 3"))
    assert workflow.planned().keys() == {"analyse", "open_analyses", "gather_analysis"}
    (tmp_path / "mine.py").write_text(MEASURE.replace("run.charge.max()", "run.charges"))
    assert "mine.py, line 8: AttributeError" in workflow.run("tables", ok=False)
    assert workflow.computed.keys() == {"mine"}
