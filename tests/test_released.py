"""Released folders, seeds, numbers and files stay valid.

The fixture is a study that version 0.2.0 ran, with its config, its input files and its results.
"""

import hashlib
import json
import tarfile

import pyarrow.parquet as pq
import pytest
import yaml

import spikeflow as sf
from conftest import ROOT, Workflow, assert_same
from spikeflow.basics.parameters import NETWORK, RUN
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.methods import PINS
from spikeflow.sweep.points import folder_of, stream_seed
from spikeflow.sweep.stages import STAGES

pytestmark = pytest.mark.xdist_group("released")
CORRECTED = ("degrees", "spectrum")
FIXTURES = ROOT / "tests/fixtures"


def unpacked(folder, results=True):
    with tarfile.open(FIXTURES / "written-by-0.2.0.tar.xz") as archive:
        wanted = [each for each in archive if results or not each.name.startswith("results")]
        archive.extractall(folder, wanted, filter="data")
    return Workflow(folder, **yaml.safe_load((folder / "study.yaml").read_text()))


def digest(*values):
    return hashlib.sha256(repr(list(values)).encode()).hexdigest()[:16]


def numbers(file):
    """To nine digits: the last ones of some analyses depend on the CPU."""
    columns = pq.read_table(file).to_pydict().items()
    return {k: [f"{x:.9g}" if isinstance(x, float) else x for x in v] for k, v in columns}


@pytest.fixture(scope="module")
def fresh(tmp_path_factory):
    workflow = unpacked(tmp_path_factory.mktemp("fresh"), results=False)
    workflow.run("tables")
    return workflow


def test_the_default_config_keeps_its_folders_and_seeds():
    points = list(Sweep.parse({}).points())
    seeds = ([stream_seed(folder_of(each, level)) for each in points] for level in (NETWORK, RUN))
    assert digest([folder_of(each) for each in points], *seeds) == "3788242b18647af3"


def test_numbers_change_only_with_their_method(fresh):
    pinned, methods = (
        json.loads((FIXTURES / "numbers.json").read_text()),
        json.loads(PINS.read_text()),
    )
    found = {}
    for name, stage in STAGES.items():
        files = sorted(
            fresh.results / path
            for path in fresh.stored()
            if path.stem in stage.writes and str(path).startswith(tuple(stage.reads))
        )
        if files:
            found[f"{name} {methods[name]['method']}"] = digest(*map(numbers, files))
    advice = "a stage with other numbers needs a higher method in methods.json, and a line here"
    assert found == pinned, f"{advice}:\n{json.dumps(found, indent=2)}"


@pytest.mark.slow
def test_results_of_0_2_0_are_opened_as_they_are(fresh, tmp_path):
    workflow = unpacked(tmp_path)
    old, files = workflow.table("runs"), workflow.stored()
    for row in old.itertuples():
        stored = sf.load(workflow.results / row.folder)
        assert (stored.run.energy, stored.graph.nnz) == (row.energy, 2 * row.flow_synapses)
        assert stored.network.weights.nnz == 2 * row.synapses
    workflow.run("tables", "draw_scaling")
    # At β = 0, 0.2.0 called the ring frozen at once. That run alone is wrong.
    wrong = (old.network == "ring") & (old.beta == 0)
    assert workflow.computed["simulate"] == 1 and not {"generate", "scaling"} & {*workflow.computed}
    assert_same(workflow.table("runs"), fresh.table("runs"))
    assert_same(workflow.table("runs")[old.columns][~wrong], old[~wrong])
    assert workflow.table("runs").stop_reason[wrong].item() == "limit"
    (shelf,) = workflow.results.glob("superseded/*")
    assert sf.load(shelf / old.folder[wrong].item()).run.stop_reason == "frozen"
    assert (workflow.table("timings").stage == "simulate").sum() == len(old)
    now = workflow.stored()
    for path, data in files.items():
        assert now[path] == data or "geometry=" not in str(path) or path.stem in CORRECTED
        assert numbers(workflow.results / path) == numbers(fresh.results / path), path


@pytest.mark.slow
def test_a_run_of_0_2_0_does_not_outlive_its_network(tmp_path):
    workflow = unpacked(tmp_path)
    (next(workflow.results.glob("runs/network=signed*")) / "synapses.parquet").unlink()
    lines = (tmp_path / "signed.csv").read_text().splitlines()
    lines[-1] = lines[-1].rpartition(",")[0] + ",0.0625"
    (tmp_path / "signed.csv").write_text("\n".join(lines))
    workflow.run("gather", "--until", "simulate")
    assert workflow.computed["simulate"] == 2 + 1  # and the ring's wrong run
    assert len(list(workflow.results.glob("superseded/*/runs/network=signed*/*/flow.parquet"))) == 2
