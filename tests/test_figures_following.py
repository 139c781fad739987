"""A figure's layout follows what varies: the axes, observed graphs and users' own columns."""

import math

import numpy as np
import pandas as pd
import pytest

from drawing import (
    MEASURES,
    analysed,
    drawn,
    legend,
    runs_of,
    spectrum,
    study_in,
    words,
)
from spikeflow.basics.arrow import table_of
from spikeflow.figures import measure
from spikeflow.figures.analyses import analysis_figure
from spikeflow.figures.comparison import comparison_figure
from spikeflow.figures.following import follow_on_pages
from spikeflow.figures.overview import overview
from spikeflow.figures.panel import PATH_LENGTH
from spikeflow.figures.paths import (
    average_path_length,
)
from spikeflow.storage.schemas import COMPARISON, POINT
from test_tables import points

pytestmark = [
    pytest.mark.filterwarnings("error::UserWarning"),  # such as a missing glyph
    pytest.mark.usefixtures("our_style"),
]


def cells(axes):
    return axes.collections[0].get_array().filled(np.nan)


def ticks(axis):
    return [label.get_text() for label in axis.get_ticklabels()]


def own_measure(graphs, rows, runs=None):
    own = [(point, row) for point in graphs for row in rows(point)]
    table = table_of(POINT, [point for point, _ in own]).to_pandas()
    table = table.join(pd.DataFrame([row for _, row in own]))
    return measure.draw(table, None, runs_of(graphs) if runs is None else runs, "")


def test_a_heat_map_shows_a_bounded_diameter_as_its_marked_lower_bound():
    def measures(point):
        lower, upper = (7, 8) if point["threshold"] == 4 else (3, 3)
        diameter = lower if lower == upper else None
        return {"diameter": diameter, "diameter_lower": lower, "diameter_upper": upper}

    (page,) = overview(runs_of(points(beta=[1, 2, 3, 4, 5], threshold=[1, 2, 3, 4]), measures))
    (axes,) = (axes for axes in page.axes if axes.get_title() == "diameter")
    assert cells(axes).tolist() == [[3] * 5] * 3 + [[7] * 5]
    marked = {tuple(point) for line in axes.lines for point in line.get_xydata()}
    assert marked == {(column, 3) for column in range(5)}
    assert "lower bound" in words(page) and "Undefined" not in words(page)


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
