"""What a study's page and Methods say, of planted tables. .ci/test_report.py opens the page."""

import html
import re
from pathlib import Path

import numpy as np
import pyarrow as pa
import pytest
import yaml
from docutils.core import publish_parts
from scipy import stats

import spikeflow
from planted_study import NAME, plant, plant_everything
from spikeflow.basics.arrow import table_of
from spikeflow.report.captions import FIGURES
from spikeflow.report.findings import findings
from spikeflow.report.headlines import headlines
from spikeflow.report.methods import methods_text
from spikeflow.report.methods_analyses import ANALYSES as DESCRIBED
from spikeflow.report.page import write_report
from spikeflow.report.references import REFERENCES, citation
from spikeflow.report.study import Study
from spikeflow.storage.schemas import COMPARISON
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.report import described
from spikeflow.sweep.stages import ANALYSES
from spikeflow.tables.headings import TABLE1_HEADINGS, heading
from test_tables import Page, points


def said(home):
    return " ".join(each for finding in findings(Study(home)) for each in finding.sentences)


@pytest.fixture(scope="module")
def everything(tmp_path_factory):
    home = plant_everything(tmp_path_factory.mktemp("study") / "results")
    return home, *(file.read_text("utf-8") for file in write_report(home))


def test_the_page_opens_with_this_study(everything):
    first = Page(everything[1].partition('id="figures"')[0]).text
    for words in (
        f"spikeflow {spikeflow.__version__}, seed 77",
        "6 graphs: 3 points with 2 replicates each",
        "matching 0.300 (0.280 to 0.320), spatial 0.330 (0.310 to 0.350)",
        "overlaps that of spatial",
        "edge of the grid for spatial (η)",
        "higher at R = 5 than at 3",
        "All 6 runs froze after 10 million iterations",
        "does not bear out “The average path length is at most 4",
    ):
        assert words in first


def test_claims_that_differ_come_first_and_say_so(everything):
    verdicts = re.findall(r"<td>(✗ DIFFERS|✓ holds|not covered)", everything[1])
    assert list(dict.fromkeys(verdicts)) == ["✗ DIFFERS", "✓ holds", "not covered"]
    assert verdicts == sorted(verdicts, key=verdicts.index)


def test_names_stay_text(everything, monkeypatch):
    home, page, methods = everything
    assert not Page(page).tags & {"script", "b"} and NAME in Page(page).text
    assert "“&lt;b&gt;worm.csv”" in methods and "<b>" not in methods
    monkeypatch.chdir(home.parent)
    facts = dict(described(Sweep.parse({}, {})).facts())
    shown = publish_parts(facts["Fit"], writer="html4css1")["body"]
    assert Page(shown).tags == {"p"} and NAME in Page(shown).text


def test_each_figure_has_its_own_caption_in_any_format(everything):
    figures = re.findall(r"<figure>.*?</figure>", html.unescape(everything[1]), re.DOTALL)
    expected = ["fit_models.svg", "overview.pdf", "overview_2.png", "hubs.pdf"]
    for figure, name in zip(figures, expected, strict=True):
        assert f'download="{name}"' in figure
        assert FIGURES[Path(name).stem.removesuffix("_2")].text in figure
        assert ("<img" in figure) == (name != "hubs.pdf")


def test_a_large_file_stays_beside_the_page(tmp_path):
    large = pa.table({"value": np.random.default_rng(1).random(80_000)})
    plant(tmp_path, tables={"large #1": large}, figures=["cores.png", "cores.pdf"])
    (tmp_path / "figures/cores.pdf").write_bytes(bytes(2_000_000))
    page, _ = write_report(tmp_path)
    text = page.read_text("utf-8")
    assert re.search(r'href="tables/large%20%231.csv">[^\n]*not in this page', text)
    assert 'href="figures/cores.pdf"' in text and 'download="cores.webp"' in text
    assert len(text) < 50_000 and "No sweep was simulated" in text


@pytest.mark.parametrize("shift", [-0.25, -0.2, 0.2, 0.25])
def test_a_trend_is_stated_only_if_students_test_finds_it(tmp_path, shift):
    values = {3: np.array([0.3, 0.4, 0.5]), 5: np.array([0.3, 0.4, 0.5]) + shift}
    graphs = points(radius=[3, 5], replicate=range(3))
    plant(tmp_path, graphs, lambda p: {"clustering": values[p["radius"]][p["replicate"]]})
    is_clear = stats.ttest_ind(*values.values()).pvalue < 0.05
    assert is_clear == (abs(shift) == 0.25)
    word = ("higher" if shift > 0 else "lower") if is_clear else "not clearly different"
    assert f"It is {word} at R = 5" in said(tmp_path)


def test_a_run_with_several_graphs_counts_once(tmp_path):
    def measures(point):
        ending = {"stop_reason": "limit" if point["beta"] == 0 else "frozen"}
        return ending | {"components": int(point["threshold"]), "reachable_share": 0.5}

    text = said(plant(tmp_path, points(beta=[0, 1, 2], threshold=[1, 9]), measures))
    assert "2 of the 3 runs froze" in text and "1 of the 3 runs reached the limit" in text
    assert "3 of the 6 graphs had more than one component" in text


def test_headlines_keep_observed_graphs_apart(tmp_path):
    spectrum = pa.table(
        {"seed": [1, 1, 1, None], "rank": [1, 2, 1, 1], "eigenvalue": [9.0, 1.0, 8.0, 3.0]}
    )
    plant(tmp_path, tables={"spectrum": spectrum}, analyses=["spectrum", "hubs"], compare={"a": {}})
    ((_, text),) = headlines(Study(tmp_path))
    assert "is 8 to 9 in the spike-flow graphs, and 3 in the observed graphs" in text


def test_methods_state_and_cite_only_what_was_used(tmp_path, everything):
    graphs = points(
        law="exponential", decay_length=2, keep=0.1, iterations="50000", geometry="ball"
    )
    sweep = methods_text(Study(plant(tmp_path / "a", graphs, lambda _: {"paths_exact": False})))
    for words in ("λ = 2", "density of 0.1", "for 50,000 iterations", "unit volume", "±0.1%"):
        assert words in sweep
    assert "numba 0.1.2" in sweep and "seed 77" in sweep
    assert not any(words in sweep for words in ("α", "θ", "until", "Betzel", "are exact"))

    fit = everything[2]
    for words in ("η = −4 to −2 in steps of 0.5; 10 runs", "12 fresh runs", "random signs"):
        assert words in fit
    assert "NeuroImage" in fit and "Schaefer" not in fit and "held-out" not in fit

    row = {"kind": "empirical", "neurons": 200, "paths_exact": True}
    checksum = "070ca2e26074dd6dfadaf0b01cd186c0e44301c823c3aae171c2eb418d4bf551"
    plant(
        tmp_path / "b",
        tables={"comparison": table_of(COMPARISON, [row])},
        files={"renamed.csv": checksum},
        compare={"a": {"file": "renamed.csv", "threshold": 0.3, "absolute": True}},
    )
    observed = methods_text(Study(tmp_path / "b"))
    assert "absolute weight was at least 0.3" in observed and "Piersa" not in observed
    assert REFERENCES["Vos de Wael et al. 2020"] in observed


def test_every_analysis_has_a_caption_and_methods_whose_references_are_listed():
    assert {stage.name for stage in ANALYSES} == set(DESCRIBED) <= set(FIGURES)
    assert set(re.findall(r"\(([^()]+ \d{4})\)", " ".join(DESCRIBED.values()))) <= set(REFERENCES)


def test_the_citation_is_that_of_citation_cff():
    cff = yaml.safe_load((Path(__file__).parents[1] / "CITATION.cff").read_text("utf-8"))
    (paper,), text = cff["references"], citation(spikeflow.__version__)
    parts = [cff["title"], cff["version"], cff["authors"][0]["name"], paper["title"], paper["doi"]]
    parts += [paper["conference"]["name"], paper["authors"][0]["family-names"]]
    assert all(part in text for part in parts)


def test_one_thing_has_one_heading():
    assert heading("flow_synapses") == heading("edges") == TABLE1_HEADINGS["synapses"]
    columns = ("synapses", "flow_synapses", "density", "edge_density")
    assert len({*map(heading, columns)} - {"synapses", "density"}) == 4


def test_the_page_does_not_show_where_the_files_lie(tmp_path):
    files = {f"/home/someone/secret/sub-{k}/fc.csv": str(k) * 64 for k in (1, 2)}
    row = {"kind": "empirical", "neurons": 200, "paths_exact": True}
    compare = {"a": {"file": next(iter(files))}}
    plant(
        tmp_path, tables={"comparison": table_of(COMPARISON, [row])}, files=files, compare=compare
    )
    page, methods = (file.read_text("utf-8") for file in write_report(tmp_path))
    assert "<li>sub-2/fc.csv" in page and "secret" not in page + methods
