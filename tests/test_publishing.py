"""Styles, formats, a study's own config, and its way into another folder."""

import json
import shlex
import zipfile

import matplotlib as mpl
import numpy as np
import pytest
import yaml
from matplotlib.text import Text
from PIL import Image

import spikeflow as sf
from conftest import Workflow, assert_same
from spikeflow.basics.errors import InputError
from spikeflow.commands.pack import pack
from spikeflow.figures import large_tables
from spikeflow.figures.study import Study, figure, figure_names
from spikeflow.figures.style import absent_font, save
from spikeflow.sweep import desk
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.config_text import as_yaml, users_config
from spikeflow.sweep.terms import users_digest

pytestmark = pytest.mark.xdist_group("publishing")
HOME = "results/studies/my study"
STYLE = "font.family: serif  # as the journal asks\nfont.size: 12\nsavefig.dpi: 50\n"


def write_inputs(folder):
    rng = np.random.default_rng(1)
    for subject in ("sub-1", "sub-2", "sub-3"):
        (folder / subject).mkdir(parents=True)
        half = rng.random((16, 16))
        np.savetxt(folder / subject / "fc.csv", half + half.T, "%.3f", ",")
    positions = rng.uniform(0, 3, (16, 3))
    np.savetxt(folder / "xyz.csv", positions, "%.2f", ",", header="x,y,z", comments="")
    (folder / "mine.py").write_text("def measure(graph):\n    return graph.nnz\n")
    (folder / "journal.mplstyle").write_text(STYLE)
    cohort = {"file": str(folder / "sub-*/fc.csv"), "keep": 0.3}
    return cohort | {"coordinates": str(folder / "xyz.csv")}


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Its files lie outside its folder."""
    data, folder = tmp_path_factory.mktemp("data"), tmp_path_factory.mktemp("study")
    config = {"radius": 1, "alpha": -3, "charge": 10, "study": "my study"}
    config |= {"fit": write_inputs(data), "fit_models": {"spatial": {"eta": [-2, -1]}}}
    config["fit_models"] |= dict.fromkeys(["spike_flow", "thinned", "matching"], False)
    config |= {"measures": str(data / "mine.py"), "figure_style": str(data / "journal.mplstyle")}
    (folder / "c.yaml").write_text(yaml.safe_dump(config | {"figure_formats": "svg"}))
    workflow = Workflow(folder)
    workflow.run("--configfile", str(folder / "c.yaml"))
    workflow.data, workflow.home = data, folder / HOME
    workflow.own = ("--configfile", str(workflow.home / "config.yaml"))
    return workflow


@pytest.fixture
def pack_in(monkeypatch):
    def packed(folder, archive, without_runs=False, without_inputs=False):
        monkeypatch.chdir(folder)
        users_digest.cache_clear()
        try:
            pack(archive, "my study", without_runs, without_inputs)
        finally:
            while desk._locks:  # which the command holds until it ends
                desk._locks.popitem()[1].close()
        return zipfile.ZipFile(archive)

    return packed


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "# mine\n\nfont.sise: 9",
            "line 3: Matplotlib has no key 'font.sise'; did you mean font.size",
        ),
        ("font.size: big", "line 1: Key font.size"),
        ("font.size = 9", "line 1: 'font.size = 9' has no colon"),
        ("font.size: 9\r\ngrid.color: #eeeeee", "line 2: grid.color has no value"),
        ("savefig.dpi: 0", "line 1: savefig.dpi: 0 is not allowed"),
        ("text.usetex: True", "line 1: text.usetex cannot be used"),
        (None, "there is no file"),
    ],
)
def test_a_mistake_in_the_style_is_named(tmp_path, text, message):
    if text:
        (tmp_path / "s.mplstyle").write_text(text)
    with pytest.raises(InputError, match=message):
        Sweep.parse({"figure_style": tmp_path / "s.mplstyle"})


def test_the_written_config_is_the_same_sweep_even_when_a_pattern_matches_more(tmp_path):
    cohort = write_inputs(tmp_path)
    held_out = {"file": cohort["file"], "subject": 3}
    given = {
        **{"radius": "1..2:log3", "beta": [1e-5, "inf"], "iterations": [0, "frozen"]},
        **{"neuron_count": ["poisson", 9], "keep": ["none", 0.1], "study": "010"},
        "fit": {"no": cohort | {"subject": "1..2", "keep": "0.1..0.2:0.1", "holdout": held_out}},
        "fit_models": {"thinned": {"scale": 2}, "matching": False},
        "networks": {"File": tmp_path / "xyz.csv"},
        "compare": [cohort | {"name": "all"}, tmp_path / "sub-1/fc.csv"],
        **{"measures": tmp_path / "mine.py", "analyses": "cores", "checkpoint_seconds": 5},
        **{"figure_style": tmp_path / "journal.mplstyle", "figure_formats": ["SVG", "png"]},
    }
    sweep = Sweep.parse(given)
    text = as_yaml(users_config(sweep))
    (tmp_path / "sub-0").mkdir()
    (tmp_path / "sub-0/fc.csv").write_text((tmp_path / "sub-1/fc.csv").read_text())
    again = Sweep.parse(given, yaml.safe_load(text))
    assert repr(again.config) == repr(sweep.config) and again != Sweep.parse(given)
    assert as_yaml(users_config(again)) == text


@pytest.mark.slow
def test_a_figure_is_the_workflows_and_leaves_the_users_settings_alone(study, tmp_path):
    assert (
        {f"{name}.svg" for name in figure_names(study.home)}
        == {file.name for file in study.home.glob("figures/*")}
        >= {"mine.svg", "fit_landscapes.svg", "comparison.svg", "overview.svg"}
    )
    with mpl.rc_context({"font.size": 30, "pdf.fonttype": 3, "savefig.dpi": 10}):
        before = dict(mpl.rcParams)
        drawn = figure("fit_models", study.home)
        (file,) = save(drawn, tmp_path / "again", ["svg"])
        for ending in ("png", "pdf"):
            drawn.savefig(tmp_path / f"own.{ending}")
        assert dict(mpl.rcParams) == before
    assert file.read_bytes() == (study.home / "figures/fit_models.svg").read_bytes()
    assert Image.open(tmp_path / "own.png").info["dpi"][0] == pytest.approx(50, abs=0.1)
    pdf = (tmp_path / "own.pdf").read_bytes()
    assert b"DejaVuSerif" in pdf and b"Type3" not in pdf
    with pytest.raises(InputError, match=r"no figure 'fig9'; it has fig1_subgraph"):
        figure("fig9", study.home)


@pytest.mark.slow
def test_sizes_and_widths_follow_the_style(study):
    description = json.loads((study.home / "study.json").read_text())

    def sizes(style):
        ((_, drawn),) = Study(study.home, description | {"style": style}).pages("fit_models")
        texts = [text.get_fontsize() for text in drawn.findobj(Text) if text.get_text()]
        return np.array(texts), np.array([line.get_linewidth() for line in drawn.axes[0].lines])

    ours, theirs = sizes({}), sizes({"font.size": "12", "lines.linewidth": "2.4"})
    assert theirs[0] == pytest.approx(1.5 * ours[0]) and theirs[1] == pytest.approx(2 * ours[1])
    assert "font Nonesuch is not installed" in absent_font({"font.sans-serif": "Nonesuch"})
    assert not absent_font({"font.family": "serif"})


@pytest.mark.slow
def test_a_landscape_has_the_means_over_subjects(study, monkeypatch):
    monkeypatch.setattr(large_tables, "_ROWS_AT_ONCE", 7)  # which splits the subjects of a run
    means = large_tables.group_means(study.home / "tables/fit.parquet")
    plain = study.table("fit", "my study").groupby(["eta", "replicate"]).ks_energy.mean()
    assert means.ks_energy.tolist() == pytest.approx(plain.tolist()) and len(means) == 20


@pytest.mark.slow
def test_a_packed_study_loads_and_extends_elsewhere(study, pack_in, tmp_path, capsys):
    pack_in(study.folder, tmp_path / "sent.zip").extractall(tmp_path)
    assert "6 of your own files, which may be private" in capsys.readouterr().out
    other, runs = Workflow(tmp_path / "sent"), study.table("runs", "my study")
    home = other.folder / HOME
    assert sf.load(other.results / runs.folder[0]).run.energy == runs.energy[0]
    assert figure("fig1_subgraph", home).axes
    assert str(study.data) not in (home / "config.yaml").read_text()
    description = json.loads((home / "study.json").read_text())
    assert all((other.folder / file).exists() for file in description["files"])
    assert description["versions"]["numpy"] == np.__version__

    *_, flag, config = shlex.split(description["command"])
    other.run("tables", flag, str(other.folder / config), radius="[1,1.1]")
    stages = ("generate", "simulate", "extract", "path_lengths", "diameter", "clustering", "mine")
    assert other.computed == dict.fromkeys(stages, 1)
    assert_same(other.table("runs", "my study")[:1], runs)
    assert_same(other.table("fit", "my study"), study.table("fit", "my study"))
    assert len(other.table("timings", "my study")) == len(study.table("timings", "my study")) + 6
    assert not (home / "report.html").exists()
    with pytest.raises(InputError, match=r"unfinished, as .*report.html is missing"):
        pack_in(other.folder, tmp_path / "early.zip")


@pytest.mark.slow
def test_what_pack_leaves_out_and_refuses(study, pack_in, tmp_path):
    archive = tmp_path / "small.zip"
    names = pack_in(study.folder, archive, without_runs=True, without_inputs=True).namelist()
    assert all(name.startswith(f"small/{HOME}/") for name in names)
    with pytest.raises(InputError, match="exists already"):
        pack_in(study.folder, archive)
    for file, message in (
        (study.data / "xyz.csv", "stale, as .*xyz.csv has changed"),
        (next(study.results.rglob("flow.parquet")), "simulate is missing or stale in 1 folder"),
    ):
        content = file.read_bytes()
        file.write_bytes(content[:-1])
        with pytest.raises(InputError, match=message):
            pack_in(study.folder, tmp_path / "stale.zip")
        file.write_bytes(content)
    assert not (tmp_path / "stale.zip").exists()


@pytest.mark.slow
def test_another_style_or_format_redraws_and_nothing_more(study):
    assert study.planned("all", *study.own) == {}
    (study.data / "journal.mplstyle").write_text(STYLE.replace("12", "9"))
    draws = {"draw", "draw_analysis", "draw_comparison", "draw_fit", "report"}
    assert study.planned("all", *study.own).keys() == draws
    tables = {file: file.stat().st_ino for file in study.home.glob("tables/*")}
    study.run("draw_comparison", *study.own, figure_formats="png")
    assert [file.name for file in study.home.glob("figures/comparison.*")] == ["comparison.png"]
    assert all(file.stat().st_ino == inode for file, inode in tables.items())
    assert not (study.home / "report.html").exists()
    assert not (study.results / "superseded").exists()
