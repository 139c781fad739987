"""What figures draw and say, on planted tables."""

import math
from importlib import import_module
from io import BytesIO

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_hex

from spikeflow.basics.arrow import columns, table_of
from spikeflow.figures import layout, measure
from spikeflow.figures.analyses import _DRAWINGS, analysis_figure
from spikeflow.figures.colours import MOST_VALUES
from spikeflow.figures.comparison import comparison_figure
from spikeflow.figures.following import MOST_PAGES, follow_on_pages
from spikeflow.figures.overview import overview
from spikeflow.figures.panel import PATH_LENGTH
from spikeflow.figures.paths import (
    average_path_length,
    diameter,
    distributions,
    semi_log_distribution,
)
from spikeflow.figures.study import Study
from spikeflow.figures.style import styled
from spikeflow.storage.parquet import write
from spikeflow.storage.schemas import COMPARISON, EDGES, NEURONS, PATH_LENGTHS, POINT
from test_tables import planted, points

pytestmark = pytest.mark.filterwarnings("error::UserWarning")  # such as a missing glyph

MEASURES = {"average_path_length": 2.5, "diameter": 4, "clustering": 0.3, "reachable_share": 1}
MEASURES |= {
    "synapses": 90,
    "flow_synapses": 80,
    "transfers": 700,
    "charged": 3,
    "largest_component": 9,
}


@pytest.fixture(autouse=True)
def our_style():
    with styled({}):
        yield


def study_in(home):
    return Study(home, {"config": {"generate": True, "analyses": []}})


def runs_of(graphs, measures=lambda _: {}):
    return planted(graphs, lambda point: MEASURES | measures(point))


def lengths_of(graphs, shares=lambda _: [0.1, 0.6, 0.3]):
    rows = [
        point | {"neurons": 9, "paths_exact": True, "length": length, "share": share}
        for point in graphs
        for length, share in enumerate(shares(point))
    ]
    return table_of(PATH_LENGTHS, rows).to_pandas()


def analysed(name, graphs, rows):
    schema = columns(POINT, import_module(f"spikeflow.analyses.{name}").COLUMNS)
    return table_of(schema, [point | row for point in graphs for row in rows(point)]).to_pandas()


def spectrum(graphs, values, runs=None, note=""):
    table = analysed(
        "spectrum",
        graphs,
        lambda p: [{"rank": rank, "eigenvalue": each} for rank, each in enumerate(values(p), 1)],
    )
    return analysis_figure("spectrum", table, runs_of(graphs) if runs is None else runs, note)


def legend(figure):
    return {
        text.get_text(): handle
        for each in figure.legends
        for text, handle in zip(each.get_texts(), each.legend_handles, strict=True)
    }


def words(figure):
    texts = [text.get_text() for text in figure.texts] + [axes.get_title() for axes in figure.axes]
    return " ".join([*texts, *legend(figure)]).replace("\n", " ")


def drawn(figure, label):
    """The points of the lines that look like this entry of the legend."""
    entry = legend(figure)[label]
    return [
        tuple(point)
        for axes in figure.axes
        for line in axes.lines
        if (line.get_marker(), line.get_alpha()) == (entry.get_marker(), entry.get_alpha())
        and (entry.get_alpha() or to_hex(line.get_color()) == to_hex(entry.get_color()))
        for point in line.get_xydata().tolist()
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


def cells(axes):
    return axes.collections[0].get_array().filled(np.nan)


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def own_measure(graphs, rows, runs=None):
    own = [(point, row) for point in graphs for row in rows(point)]
    table = table_of(POINT, [point for point, _ in own]).to_pandas()
    table = table.join(pd.DataFrame([row for _, row in own]))
    return measure.draw(table, None, runs_of(graphs) if runs is None else runs, "")


def test_two_long_axes_are_heat_maps_with_each_point_in_its_cell():
    betas, thresholds = [0, 0.01, 1, 100, math.inf], [1, 2, 5, 50]

    def measures(point):
        column, row = betas.index(point["beta"]), thresholds.index(point["threshold"])
        length = None if (row, column) == (3, 0) else 10 * row + column + point["replicate"]
        ended = {"stop_reason": "limit"} if column == 1 and point["replicate"] else {}
        ended |= {"enough_edges": length is not None}
        return ended | {"average_path_length": length, "neurons": 10, "largest_component": row}

    (page,) = overview(
        runs_of(points(beta=betas, threshold=thresholds, replicate=[0, 1]), measures)
    )
    maps = {axes.get_title(): axes for axes in page.axes}
    lengths, expected = maps["average path length"], np.add.outer(10 * np.arange(4), range(5)) + 0.5
    expected[3, 0] = np.nan
    np.testing.assert_array_equal(cells(lengths), expected)
    assert cells(maps["share in largest component"])[:, 0].tolist() == [0, 0.1, 0.2, 0.3]
    assert ticks(lengths.xaxis) == ["0", "0.01", "1", "100", "∞"]
    assert ticks(lengths.yaxis) == ["1", "2", "5", "50"]
    marked = {tuple(point) for line in lengths.lines for point in line.get_xydata()}
    assert marked == {(1, row) for row in range(4)}
    assert "In 2 graphs of the sweep, fewer synapses" in words(page)
    assert list(legend(page)) == ["has a run that did not freeze", "no value"]
    assert "means over 2 replicates" in words(page) and "path length in 2 graphs" in words(page)


def test_fig_4_follows_the_axes_that_vary():
    def figure_of(**grid):
        runs = runs_of(points(**grid), lambda p: {"average_path_length": p["beta"] - p["alpha"]})
        return average_path_length(runs)

    assert drawn(figure_of(beta=[1, 2, 3, 4], alpha=[-1, -2, -3]), "α = −2") == [
        (beta, beta + 2) for beta in (1, 2, 3, 4)
    ]
    maps = figure_of(beta=[2**p / 4 for p in range(10)], threshold=[1, 2, 3, 4], alpha=[-1, -50])
    first, second, _bar = maps.axes
    assert (first.get_title(), cells(first)[0, 2], cells(second)[0, 2]) == ("α = −1", 2, 51)
    assert first.collections[0].norm is second.collections[0].norm
    assert ticks(first.xaxis) == ["1", "10", "100"]
    assert first.get_xticks() == pytest.approx(np.log2([4, 40, 400]))
    sized = runs_of(points(neuron_count=[10, 20, 40]), lambda p: {"neurons": p["neuron_count"]})
    (axes,) = average_path_length(sized).axes
    assert (axes.get_xlabel(), axes.lines[0].get_xdata().tolist()) == ("neurons", [10, 20, 40])


ALTERNATIVES = {
    "one of each": {"keep": [None, 0.1], "law": ["power", "exponential"]},
    "cuts": {"keep": [None, 0.1, 0.2], "threshold": [1, 2, 3], "neuron_count": [None, 50]},
    "one keep": {"keep": [None, 0.1], "threshold": [1, 2, 3], "charge": [1, 2]},
    "laws": {"law": ["power", "exponential"], "alpha": [-2, -3], "keep": [None, 0.1, 0.2]},
    "sizes": {"neuron_count": [None, 10, 20, 30], "radius": [1, 2], "law": "exponential"},
}


@pytest.mark.parametrize("grid", ALTERNATIVES.values(), ids=ALTERNATIVES)
def test_alternatives_are_neither_averaged_nor_dropped(grid):
    graphs = points(**grid)

    def value(point):
        return 1 + math.sqrt(2 + graphs.index(point))

    runs = runs_of(graphs, lambda p: {"average_path_length": value(p)})
    for figure in (average_path_length(runs), spectrum(graphs, lambda p: [value(p)])):
        heights = {y for axes in figure.axes for line in axes.lines for y in line.get_ydata()}
        assert heights == set(map(value, graphs))
        assert "replicate" not in words(figure)


def test_an_alternative_with_its_own_sweep_gets_its_own_page_or_panel():
    graphs = points(keep=[None, 0.1, 0.2], threshold=[1, 2, 3])
    runs = runs_of(graphs)
    first, second = follow_on_pages(runs, runs, [PATH_LENGTH])
    assert [page.axes[0].get_xlabel() for page in (first, second)] == ["threshold θ", "keep"]
    for some, expected in (
        (graphs, {"threshold θ": [1, 2, 3], "keep": [0.1, 0.2]}),
        (points(keep=[0.1, 0.2]), {"keep": [0.1, 0.2]}),
    ):
        table = analysed("assortativity", some, lambda _: [{"degree": 1, "assortativity": 0.5}])
        panels = analysis_figure("assortativity", table, runs_of(some)).axes[1:]
        assert {
            axes.get_xlabel(): [line.get_xdata()[0] for line in axes.lines[:-1]] for axes in panels
        } == expected


def test_only_the_overviews_further_pages_are_taken_for_them(tmp_path):
    (tmp_path / "figures").mkdir()
    for name in ("overview.png", "overview_2.png", "overview_2.pdf", "overview_mine.png"):
        (tmp_path / "figures" / name).touch()
    assert [file.name for file in study_in(tmp_path).files_of("overview")] == [
        "overview.png",
        "overview_2.pdf",
        "overview_2.png",
    ]


@pytest.mark.parametrize("model", [[], points(keep=[0.1, 0.2], replicate=[0, 1])])
def test_the_comparison_is_against_density_with_each_cohort_as_a_group(model):
    rows = [p | {"kind": "model", "neurons": 50, "clustering": p["keep"]} for p in model]
    rows += [
        {"network": f"{name}-{s}-keep{keep}", "subject": str(s), "keep": keep}
        | {"neurons": 90, "clustering": base + s + keep}
        for name, base in (("ill", 0), ("well", 10))
        for s in (1, 3)
        for keep in (0.25, 0.5)
    ]
    rows = [MEASURES | {"edges": 4, "edge_density": row["keep"]} | row for row in rows]
    rows += [MEASURES | {"network": "worm", "neurons": 7, "edges": 4, "edge_density": 0.75}]
    rows += [{"network": "bare", "neurons": 7, "edges": 0, "edge_density": 0}]
    figure = comparison_figure(table_of(COMPARISON, rows).to_pandas(), runs_of(model))
    assert [axes.get_xlabel() for axes in figure.axes] == ["edge density"] * 4
    assert drawn(figure, "ill (2 subjects, N = 90)")[2:4] == [(0.25, 2.25), (0.5, 2.5)]
    assert drawn(figure, "well (2 subjects, N = 90)")[2:4] == [(0.25, 12.25), (0.5, 12.5)]
    assert {(0.25, 1.25), (0.5, 13.5)} < set(drawn(figure, "one subject"))
    assert drawn(figure, "worm (N = 7)")[:2] == [(0.75, 2.5), (0.75, 0.3)]
    assert "no edges: 1 graph" in words(figure)
    if model:
        assert drawn(figure, "model, α = −2.5 (N = 50)")[2:4] == [(0.1, 0.1), (0.2, 0.2)]


def test_degrees_of_observed_graphs_alone_have_no_panels_of_charge():
    table = analysed(
        "degrees", [{"network": "fmri"}], lambda _: [{"quantity": "degree", "value": 3, "share": 1}]
    )
    figure = analysis_figure("degrees", table, runs_of([]))
    assert len(figure.axes) == 1 and drawn(figure, "fmri (measured)") == [(3, 1)]


def test_a_measure_of_one_row_follows_the_sweep_under_its_own_names():
    names = [r"$\frac{$", "diameter", "graph_id"]
    figure = own_measure(
        points(beta=[1, 2], replicate=[0, 1], threshold=None),
        lambda p: [dict.fromkeys(names, p["beta"] + p["replicate"]) | {"word": "a"}],
    )
    assert [axes.get_ylabel() for axes in figure.axes] == names
    assert all(a.lines[0].get_xydata().tolist() == [[1, 1.5], [2, 2.5]] for a in figure.axes)
    assert not figure.axes[0].yaxis.label.get_parse_math()
    observed = [{"network": "$a$"}, {"network": "bee"}]
    wide = own_measure(observed, lambda p: [{f"c{n}": len(p) + n for n in range(11)}], runs_of([]))
    assert len(wide.axes) == 9 and "the first 9 of 11 numeric columns" in words(wide)
    assert ticks(wide.axes[0].xaxis) == ["$a$", "bee"]
    assert not wide.axes[0].get_xticklabels()[0].get_parse_math()
    assert "no column of numbers" in words(own_measure(points(), lambda _: [{"word": "a"}]))


def test_a_measure_of_several_rows_is_against_its_first_column():
    graphs = points(beta=[1, 2], replicate=[0, 1])
    figure = own_measure(
        graphs,
        lambda p: [{"lobe": x, "y": len(x) * p["beta"] + p["replicate"]} for x in ("zz", "a")],
    )
    assert drawn(figure, "β = 2") == [(0, 4.5), (1, 2.5)]
    assert ticks(figure.axes[0].xaxis) == ["zz", "a"] and figure.axes[0].get_xlabel() == "lobe"
    by_node = own_measure(points(), lambda _: [{"k": 1, "y": 2}, {"k": 1, "y": 4}])
    assert by_node.axes[0].lines[0].get_ydata().tolist() == [2, 4]
    assert "nothing is averaged" in words(by_node)


def test_an_observed_graph_may_have_the_name_of_a_simulated_network():
    model = points(network="tvb")
    rows = [*(point | {"kind": "model"} for point in model), {"network": "tvb", "clustering": 0.9}]
    rows = [MEASURES | {"neurons": 7, "edges": 4, "edge_density": 0.2} | row for row in rows]
    figure = comparison_figure(table_of(COMPARISON, rows).to_pandas(), runs_of(model))
    assert drawn(figure, "tvb (N = 7), observed")[1] == (0.2, 0.9)
    assert drawn(figure, "tvb (N = 7)")[1] == (0.2, 0.3)
