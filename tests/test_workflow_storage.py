"""The real workflow: results are never stale, never recomputed in vain, and never lost."""

import os
import signal
import subprocess
import time

import pytest

import spikeflow as sf
from conftest import Workflow, assert_same, spikeflow
from spikeflow.storage.parquet import read

pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("stored results")]
NETWORK = "source,target,weight\na,b,-1\nb,c,2\nc,d,-3\nd,a,1.5\na,c,-0.5\nd,e,-2\ne,f,1\nf,g,-1\n"
MEASURES = ("extract", "path_lengths", "diameter", "clustering")


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stored")
    (folder / "mine.csv").write_text(NETWORK)
    workflow = Workflow(folder, radius=1, alpha=-2.5, charge=20, networks="[mine.csv]")
    workflow.run("tables")
    return workflow


@pytest.fixture
def copy(original, tmp_path):
    return original.copy(tmp_path / "copy")


def test_a_copy_computes_nothing_and_still_answers_a_new_config(original, copy):
    tomorrow = time.time() + 86_400
    for file in copy.results.rglob("*.parquet"):
        os.utime(file, (tomorrow, tomorrow))
    assert copy.planned().keys() == {"open_study", "open_analyses", "gather"}
    # By its path, so that nothing but the table's own age would make Snakemake look further.
    copy.run("results/tables/runs.parquet", "--rerun-triggers", "mtime", radius="[1,1.1]")
    assert copy.computed == dict.fromkeys(["generate", "simulate", *MEASURES], 1)
    assert copy.table("runs").radius.dropna().tolist() == [1, 1.1]
    assert original.stored().items() <= copy.stored().items()


def test_a_job_that_snakemake_would_rerun_hides_no_work_after_it(tmp_path):
    # At radius 9, the analysis is expected to be long, so it has a job of its own.
    workflow = Workflow(tmp_path, radius="[1,9]", alpha=-2.5, iterations=0, analyses="betweenness")
    workflow.run("tables")
    assert any(workflow.results.glob("logs/runs/*radius=9*/*/*/betweenness.log"))
    # That job now follows another batch of graphs, which Snakemake takes for a change.
    workflow.run("tables", radius=9, study="part")
    assert not workflow.computed and set(workflow.table("betweenness", "part").radius) == {9}
    assert not workflow.planned(radius=9, study="part")
    workflow.run("tables", "--forcerun", "simulate", radius=9, study="forced")
    assert_same(workflow.table("runs", "forced"), workflow.table("runs", "part"))


def test_forcing_a_finished_job_hides_no_missing_table(tmp_path):
    workflow = Workflow(tmp_path, radius=1, alpha=-2.5, analyses="cores")
    workflow.run("tables")
    before = workflow.table("cores")
    (workflow.results / "tables/cores.parquet").unlink()
    workflow.run("tables", "--forcerun", "simulate")
    assert not workflow.computed
    assert_same(workflow.table("cores"), before)
    assert not workflow.planned()


def test_an_edited_file_supersedes_its_results_and_a_typo_loses_none(original, copy):
    file, flags = copy.folder / "mine.csv", ("tables", "--rerun-triggers", "mtime")
    file.write_text(NETWORK.replace("-3", "-3x"))
    output = copy.run(*flags, ok=False, radius="[1,1.1]")
    assert "mine.csv" in output and "-3x" in output and copy.computed["clustering"] == 1
    assert original.stored().items() <= copy.stored().items()
    assert_same(copy.table("runs"), original.table("runs"))

    file.write_text(NETWORK + "g,h,-4\n")
    os.utime(file, (1, 1))
    output = copy.run(*flags)
    assert copy.table("runs").neurons.iloc[-1] == 8 and copy.computed["simulate"] == 1
    (shelf,) = (copy.results / "superseded").iterdir()
    assert f"in {shelf}" in output
    old = original.table("runs")
    assert sf.load(shelf / old.folder.iloc[-1]).run.energy == old.energy.iloc[-1]
    assert (shelf / "tables/runs.parquet").read_bytes() == (
        original.results / "tables/runs.parquet"
    ).read_bytes()

    file.write_text(f"# the same network\n{NETWORK}")
    copy.run(*flags)
    assert_same(copy.table("runs"), old)
    assert copy.computed == {"import_network": 1}  # the rest came back from the shelf


def test_missing_and_damaged_files_are_named_and_rebuilt(original, copy):
    copy.planned()  # so that the files are known to have been whole
    graph = copy.results / copy.table("runs").folder[0]
    (graph.parents[1] / "synapses.parquet").unlink()
    cut, flipped = graph / "triangles.parquet", graph.parent / "flow.parquet"
    cut.write_bytes(cut.read_bytes()[:-20])
    with pytest.raises(ValueError, match=r"triangles.parquet is damaged"):
        read(cut)
    times, content = flipped.stat(), bytearray(flipped.read_bytes())
    content[100] ^= 4
    flipped.write_bytes(content)
    os.utime(flipped, ns=(times.st_atime_ns, times.st_mtime_ns))
    output = copy.run("tables")
    assert "triangles.parquet is damaged" in output and "flow.parquet is damaged" in output
    assert copy.computed == {"generate": 1, "simulate": 1, "clustering": 1}
    assert copy.stored() == original.stored()


def test_only_an_edit_that_can_change_numbers_recomputes(original, copy, tmp_path):
    copy = copy.edited(tmp_path / "code")
    copy.edit("__init__", '__version__ = "', '__version__ = "1')
    copy.edit("basics/limits", "MAX_NEURONS", "# A comment.\nMAX_NEURONS")
    copy.edit("dynamics/simulate", "Run the dynamics", "Run it")
    copy.edit("dynamics/simulate", "def simulate(", "UNUSED = 1\n\n\ndef simulate(")
    new_axis = 'Axis("weight_skew", 0, Kind("a number", float), "their skew", NETWORK),'
    copy.edit("basics/parameters", "AXES = (", f"AXES = ({new_axis}")
    assert copy.planned().keys() == {"open_study", "open_analyses", "gather"}
    copy.edit("basics/parameters", new_axis, "")

    copy.edit("measures/triangles", "def triangles(", "print()\n\n\ndef triangles(")
    assert copy.planned().keys() == {"clustering", "open_study", "open_analyses", "gather"}
    copy.edit("measures/triangles", "print()", "")

    copy.edit("jobs/diameter", ".to_numpy().mean()", ".to_numpy().max()")
    copy.edit("graph/threshold", "flow >= threshold", "threshold <= flow")
    output = copy.run("tables")
    assert copy.computed == {"extract": 2, "diameter": 2} and "has been edited" in output
    runs = copy.table("runs")
    assert (runs.mean_eccentricity == runs.diameter).all()
    kept = {file.name for file in copy.results.glob("superseded/*/runs/**/*.parquet")}
    assert kept == {"diameter.parquet"}


def test_each_study_holds_one_sweep_and_all_share_the_runs(original, copy, tmp_path):
    drawn = "results/figures/cores.png"
    copy.run(drawn, analyses="[cores]")
    assert copy.computed == {"cores": 2} and not (copy.results / "superseded").exists()
    redrawn = copy.edited(tmp_path / "code")
    redrawn.edit("figures/analyses", "share in the k-core", "share")
    assert redrawn.planned(drawn, analyses="[cores]") == {"draw_analysis": 1}
    copy.run("tables", study="My study", networks="[]", threshold=2)
    assert copy.computed == dict.fromkeys(MEASURES, 1)
    assert copy.table("runs", "My study").threshold.tolist() == [2]
    assert_same(copy.table("runs"), original.table("runs"))
    copy.run("tables", networks="[]")
    assert len(copy.table("runs")) == 1 and not list(copy.results.glob("[tf]*/cores.*"))
    assert len(list(copy.results.glob("superseded/*/[tf]*/cores.*"))) == 4

    listed = spikeflow("stored", "--verbose", cwd=copy.folder).stdout
    assert all(text in listed for text in ("study My study", "network=mine", "superseded on"))
    assert "say what to remove" in spikeflow("clean", cwd=copy.folder).stderr
    needed = {path: data for path, data in copy.stored().items() if "mine" not in str(path)}
    assert "removed" in spikeflow("clean", "--unused", cwd=copy.folder).stdout
    assert copy.stored() == needed and list(copy.results.glob("superseded/*"))
    spikeflow("clean", "--superseded", cwd=copy.folder)
    assert copy.stored() == needed and not list(copy.results.glob("superseded/*"))
    (copy.results / "study.json").unlink()
    assert "nothing says which runs" in spikeflow("clean", "--unused", cwd=copy.folder).stderr


def test_a_second_run_in_one_folder_is_refused_and_a_dry_run_is_harmless(tmp_path):
    workflow = Workflow(tmp_path, radius=1, alpha=-2.5, beta=0, iterations="1e11")
    first = subprocess.Popen(workflow.command("tables"), stderr=subprocess.DEVNULL)
    try:
        while not list(tmp_path.rglob("simulate.progress")):
            assert first.poll() is None
            time.sleep(0.05)
        desk = {file: file.read_bytes() for file in tmp_path.rglob("*.order")}
        assert "another run of the workflow is using" in workflow.run("tables", ok=False)
        assert "is using" in spikeflow("clean", "--unused", cwd=tmp_path).stderr
        assert workflow.planned(radius=2)["simulate"] == 1
        assert desk == {file: file.read_bytes() for file in desk}
    finally:
        first.kill()
        first.wait()
    kept = workflow.stored()
    spikeflow("clean", "--unused", cwd=tmp_path).check_returncode()
    assert kept and workflow.stored() == kept  # an unfinished sweep's results are in use


def test_snakemake_killed_alone_after_a_job_wrote_its_output(original, copy):
    next(copy.results.rglob("flow.parquet")).unlink()
    process = subprocess.Popen(copy.command("tables"), stderr=subprocess.DEVNULL)
    while not (started := list(copy.folder.rglob("simulate.progress"))):
        assert process.poll() is None
        time.sleep(0.01)
    process.send_signal(signal.SIGSTOP)  # so that it never records the job as complete
    while started[0].exists():
        time.sleep(0.01)
    process.kill()
    process.wait()
    copy.run("tables")
    assert not copy.computed and copy.stored() == original.stored()
