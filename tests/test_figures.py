"""What figures draw and say, on planted tables."""

from io import BytesIO

import numpy as np
import pyarrow as pa
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex

from drawing import analysed, drawn, legend, lengths_of, runs_of, spectrum, study_in, words
from spikeflow.basics.arrow import table_of
from spikeflow.figures import layout
from spikeflow.figures.analyses import _DRAWINGS, analysis_figure
from spikeflow.figures.colours import MOST_VALUES
from spikeflow.figures.following import MOST_PAGES, follow_on_pages
from spikeflow.figures.panel import PATH_LENGTH
from spikeflow.figures.paths import (
    average_path_length,
    diameter,
    distributions,
    semi_log_distribution,
)
from spikeflow.storage.parquet import write
from spikeflow.storage.schemas import EDGES, NEURONS
from test_tables import points

pytestmark = [
    pytest.mark.filterwarnings("error::UserWarning"),  # such as a missing glyph
    pytest.mark.usefixtures("our_style"),
]


def test_only_replicates_are_averaged():
    def average(point):
        return point["radius"] - point["alpha"] + 10 * point["beta"] + 100 * point["threshold"]

    grid = {"radius": [5, 10], "alpha": [-2.5, -3.5], "beta": [1, 2], "threshold": [1, 2]}
    figure = average_path_length(
        runs_of(
            points(**grid, replicate=range(3)),
            lambda p: {"average_path_length": average(p) + (p["replicate"] - 1) / 8},
        )
    )
    means = [y for label in ("α = −2.5", "α = −3.5") for _, y in drawn(figure, label)]
    assert sorted(means) == sorted(map(average, points(**grid)))
    assert len({axes.get_title() for axes in figure.axes}) == 4


def test_a_length_that_a_replicate_lacks_counts_as_zero():
    graphs = points(replicate=[0, 1])
    lengths = lengths_of(graphs, lambda p: [0.6, 0.4] if p["replicate"] else [1.0])
    line = distributions(lengths, runs_of(graphs)).axes[0].lines[0]
    assert line.get_ydata().tolist() == [0.8, 0.2, 0]


def test_diameters_have_no_slopes_and_bounds_are_not_drawn_as_values():
    known = {5: 3, 10: 4, 15: 4}
    bounds = {"diameter": None, "diameter_lower": 5, "diameter_upper": 8}
    runs = runs_of(
        points(radius=[*known, 20]),
        lambda p: {"diameter": known[p["radius"]]} if p["radius"] in known else bounds,
    )
    figure = diameter(runs)
    (axes,) = figure.axes
    (values,) = [line for line in axes.lines if line.get_marker() == "o"]
    assert values.get_ydata().tolist() == [3, 4, 4] and values.get_linestyle() == "None"
    segments = [segment for lines in axes.collections for segment in lines.get_segments()]
    assert len(segments) == 2 and all((np.diff(segment, axis=0) == 0).any() for segment in segments)
    assert (axes.get_yticks() % 1 == 0).all()
    assert "bounds" in words(figure) and "Undefined" not in words(figure)


def test_few_replicates_are_dots_and_a_band_ends_at_replicates():
    def figure_of(values):
        return spectrum(
            points(replicate=range(len(values))), lambda p: [values[p["replicate"]]] * 2
        )

    assert not legend(figure_of([5]))
    few = figure_of([1, 2, 900])
    assert {y for _, y in drawn(few, "one replicate")} == {1, 2, 900}
    assert not few.axes[0].collections and "95%" not in words(few)
    many = figure_of([1.1**power for power in range(81)])
    (band,) = many.axes[0].findobj(PolyCollection)
    assert set(band.get_paths()[0].vertices[:, 1]) == {1.1**2, 1.1**78}
    assert list(legend(many)) == ["middle 95% of replicates"]


def test_a_logarithmic_axis_shows_zeros_and_negative_values():
    assert spectrum(points(), lambda _: [900, 5]).axes[0].get_yscale() == "log"
    figure = spectrum(points(), lambda _: [900, 5, 0, -40])
    (axes,) = figure.axes
    low, high = axes.get_ylim()
    assert axes.lines[0].get_ydata().tolist() == [900, 5, 0, -40] and low < -40 and high > 900
    assert 0 in axes.get_yticks() and "linear next to it" in words(figure)


def test_marks_are_on_the_runs_that_earn_them_and_explained_only_then():
    odd = {5: {"stop_reason": "limit"}, 10: {"transfers": 0}, 15: {"paths_exact": False}, 20: {}}
    runs = runs_of(points(radius=list(odd)), lambda p: odd[p["radius"]] | {"neurons": p["radius"]})
    figure = average_path_length(runs)
    assert {label: drawn(figure, label) for label in legend(figure)} == {
        "has a run that did not freeze": [(5, 2.5)],
        "has a run that never moved": [(10, 2.5)],
        "estimate from sampled sources": [(15, 2.5)],
    }
    assert "Of 4 runs here, 1 did not freeze and 1 never moved." in words(figure)
    assert not legend(average_path_length(runs[3:]))
    structural = runs_of(points(iterations=0), lambda _: {"transfers": 0})
    assert not legend(average_path_length(structural))
    # An analysis of a whole run has no threshold.
    of_runs = spectrum(points(radius=[5, 20], threshold=None), lambda p: [p["radius"]], runs)
    assert drawn(of_runs, "has a run that did not freeze") == [(1, 5)]


def test_undefined_values_are_counted():
    graphs = points(radius=[5, 10]) + points(network="still", replicate=[0, 1])
    runs = runs_of(graphs, lambda p: {"average_path_length": None} if "network" in p else {})
    said = words(average_path_length(runs))
    assert "average path length in 2 graphs" in said and "still: no values" in said
    table = analysed("assortativity", graphs[:1], lambda _: [{"degree": 1}])
    assert "no edges: 3 graphs" in words(analysis_figure("assortativity", table, runs))


def test_every_figure_has_the_users_networks_and_one_colour_for_one_thing(tmp_path):
    names = ["ant", "bee", "cod", "doe"]
    graphs = points(radius=[5, 6, 7], alpha=[-2.5, -3.5]) + points(network=names)
    runs = runs_of(graphs, lambda _: {"folder": "run/graph/here"})
    write(
        tmp_path / "run/neurons.parquet",
        table_of(NEURONS, [{"x": 1, "y": y, "z": 0} for y in (0, 1)]),
    )
    edge = {"source": 0, "target": 1, "flow": 5}
    write(tmp_path / "run/graph/here/graph.parquet", table_of(EDGES, [edge]))
    for stem, table in {"runs": runs, "path_lengths": lengths_of(graphs)}.items():
        write(tmp_path / f"tables/{stem}.parquet", pa.Table.from_pandas(table))
    study = study_in(tmp_path)
    figures = dict(page for name in study.names() for page in study.pages(name))
    assert "one of the sweep's 10 graphs" in words(figures.pop("fig1_subgraph"))
    assert len(figures) == 5
    for figure in figures.values():
        for name in names:
            (label,) = [label for label in legend(figure) if label.startswith(name)]
            assert drawn(figure, label)
    some = [
        point for point in graphs if point.get("radius", 7) > 5 and point.get("network") != "ant"
    ]
    figures["part"] = spectrum(some, lambda _: [1], runs)
    pairs = {
        (label.removeprefix("model, ").partition(" (")[0], to_hex(handle.get_color()))
        for figure in figures.values()
        for label, handle in legend(figure).items()
    }
    things, colours = map(set, zip(*pairs, strict=True))
    assert len(pairs) == len(things) == len(colours) == 3 + 2 + 4


def test_degrees_has_every_threshold_and_charge_once():
    def rows(point):
        yield from (
            {"quantity": "degree", "value": k, "share": 0.5} for k in (0, point["threshold"])
        )
        yield {"quantity": "charge_received", "value": 7, "share": 1, "mean_support": 1}

    graphs = points(threshold=[1, 30, 300])
    figure = analysis_figure("degrees", analysed("degrees", graphs, rows), runs_of(graphs))
    for threshold in (1, 30, 300):
        assert drawn(figure, f"θ = {threshold}") == [(0, 1), (threshold, 0.5)]
    assert len(figure.axes[1].lines) == 1 and "same at every θ" in words(figure)


def test_names_are_drawn_as_typed_or_spelled_out():
    # Of Matplotlib's own fonts, STIX has the circled letter and DejaVu Sans has not.
    names = {r"_a $\frac{$": r"_a $\frac{$", "b\n\x07\uffff": "b[U+000A][U+0007][U+FFFF]", "Ⓐ": "Ⓐ"}
    figure = average_path_length(runs_of(points(network=[*names, "线虫🧠"])))
    assert set(names.values()) < set(legend(figure))
    titled = spectrum(points(network=[*names, "线虫🧠"], threshold=[1, 2]), lambda _: [1])
    assert set(names.values()) < {axes.get_title() for axes in titled.axes}
    for each in (figure, titled):
        each.savefig(BytesIO(), format="pdf")  # warns of a box, and fails on bad mathematics


def test_a_wide_sweep_is_bounded_and_says_what_it_shows():
    graphs = points(radius=range(1, 11), alpha=range(-10, -1), beta=range(8), charge=[1, 2])
    runs = runs_of(graphs)
    figure = average_path_length(runs)
    assert len(figure.axes) <= 12 and len(legend(figure)) == MOST_VALUES
    alphas = ", ".join(label.removeprefix("α = ") for label in legend(figure))
    assert f"α = {alphas} (of 9 values)" in words(figure)
    said = words(next(follow_on_pages(runs, runs, [PATH_LENGTH])))
    assert f"Page 1 of {MOST_PAGES}." in said and "β = 0, 4, 7 (of 8 values)" in said


def test_rows_beyond_the_limit_are_left_to_the_table(monkeypatch):
    monkeypatch.setattr(layout, "MOST_ROWS", 6)
    figure = spectrum(points(replicate=range(5)), lambda p: [p["replicate"] + 1] * 2, note="Mine.")
    assert {y for _, y in drawn(figure, "one replicate")} == {1, 2, 3}
    assert "Mine. Shown: the first 3 graphs of each series." in words(figure)


def test_many_networks_are_a_group_in_which_each_is_drawn():
    graphs = points(radius=[5, 10]) + points(network=[str(n) for n in range(1, 41)])
    runs = runs_of(graphs, lambda p: {"neurons": int(p.get("network", 99))})
    figure = average_path_length(runs)
    assert "your 40 networks" in legend(figure) and len(legend(figure)) == 3
    (cloud,) = [line for line in figure.axes[0].lines if line.get_alpha()]
    assert cloud.get_xdata().tolist() == list(range(1, 41))


def test_a_cohort_is_not_averaged_over_its_densities():
    cohort = [{"network": f"fmri-{s}-keep{keep}"} for s in range(8) for keep in (0.05, 0.1)]
    figure = spectrum(cohort, lambda p: [3 if p["network"].endswith("5") else 7], runs_of([]))
    assert drawn(figure, "8 measured graphs, keep 0.05") == [(1, 3)]
    assert drawn(figure, "8 measured graphs, keep 0.1") == [(1, 7)]


def test_cohorts_are_not_averaged_with_each_other_or_with_single_graphs():
    values = {f"{cohort}-sub-{s}": y for cohort, y in (("ill", 3), ("well", 7)) for s in range(4)}
    values |= {"power-grid": 20}
    figure = spectrum(
        [{"network": n} for n in values], lambda p: [values[p["network"]]], runs_of([])
    )
    assert drawn(figure, "ill-sub: 4 measured graphs") == [(1, 3)]
    assert drawn(figure, "well-sub: 4 measured graphs") == [(1, 7)]
    assert drawn(figure, "power-grid (measured)") == [(1, 20)]


def test_measured_graphs_are_beside_every_model_or_alone():
    measured = [{"network": "fmri"}]
    graphs = points(alpha=[-2, -3], threshold=[1, 2])
    for model, panels in ((graphs, 2), ([], 1)):
        figure = spectrum(model + measured, lambda p: [7 if "network" in p else 1], runs_of(model))
        assert drawn(figure, "fmri (measured)") == [(1, 7)] * panels


@pytest.mark.parametrize("name", list(_DRAWINGS))
def test_an_analysis_without_rows_says_that_it_has_no_values(name):
    figure = analysis_figure(name, analysed(name, [], None), runs_of([]))
    assert all(axes.texts[0].get_text() == "no values" for axes in figure.axes)


def test_a_figure_of_one_point_says_which():
    graphs = points(radius=[5, 18, 30])
    figure = semi_log_distribution(lengths_of(graphs), runs_of(graphs))
    assert "R = 18 (of 3 values)" in words(figure)


def test_very_many_independent_graphs_are_not_joined():
    (cloud,) = average_path_length(runs_of(points(radius=range(400)))).axes[0].lines
    assert len(cloud.get_xdata()) == 400 and cloud.get_linestyle() == "None"
