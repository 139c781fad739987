"""Verdicts and figures, on planted tables."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from spikeflow.basics.arrow import table_of
from spikeflow.figures.paths import average_path_length, diameter, distributions
from spikeflow.storage.schemas import PATH_LENGTHS, RUNS
from spikeflow.sweep.config import Sweep
from spikeflow.tables.claims import DIFFERS, HOLDS, NOT_COVERED, claim_rows
from spikeflow.tables.summary import summary_rows


def planted(config, measures):
    rows = []
    for point in Sweep.parse(config).points:
        row = (
            point
            | {"neurons": int(126 * point["radius"] ** 2), "paths_exact": True}
            | measures(point)
        )
        for bound in (
            "average_path_length_low",
            "average_path_length_high",
            "diameter_lower",
            "diameter_upper",
        ):
            row.setdefault(bound, row.get(bound.rpartition("_")[0]))
        rows.append(row)
    return table_of(RUNS, rows).to_pandas()


def verdict(runs, words):
    (row,) = [
        row
        for row in claim_rows(runs, table_of(PATH_LENGTHS, []).to_pandas())
        if words in row["claim"]
    ]
    return row["verdict"]


@pytest.mark.parametrize(
    ("config", "average", "expected"),
    [
        ({"radius": 21.5}, 3.9, HOLDS),
        ({"radius": 21.5}, 4.1, DIFFERS),
        ({"radius": 5}, 3.9, NOT_COVERED),
        ({"radius": 5}, 4.1, DIFFERS),
        ({"radius": 30}, 4.1, NOT_COVERED),
        ({"radius": 21.5, "threshold": 5}, 4.1, NOT_COVERED),
    ],
)
def test_a_bound_holds_only_where_it_was_put_to_the_test(config, average, expected):
    runs = planted(config, lambda _: {"average_path_length": average})
    assert verdict(runs, "at most 4, up to 58k neurons, at α = -3.5") == expected


def test_table1_verdicts_follow_the_tolerance():
    for value, expected in ((0.2470, HOLDS), (0.2490, DIFFERS)):
        runs = planted({"radius": 5}, lambda _, value=value: {"clustering_closed": value})
        assert verdict(runs, "(radius 5): clustering") == expected
        assert verdict(runs, "(radius 10): clustering") == NOT_COVERED


def test_summary_is_students_interval():
    values = [0.2, 0.25, 0.33]
    runs = planted(
        {"radius": 5, "alpha": -2.5, "replicates": 3},
        lambda p: {"clustering": values[p["replicate"]]},
    )
    row = pd.DataFrame(summary_rows(runs)).set_index("measure").loc["clustering"]
    assert (row.ci_low, row.ci_high) == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )


def test_figures_average_only_replicates():
    def average(point):
        return point["radius"] - point["alpha"] + 10 * point["beta"] + 100 * point["threshold"]

    config = {"radius": [5, 10], "beta": [1, 2], "threshold": [1, 2], "replicates": 3}
    runs = planted(config, lambda p: {"average_path_length": average(p) + (p["replicate"] - 1) / 8})
    figure = average_path_length(runs)
    drawn = [y for axes in figure.axes for line in axes.lines for y in line.get_ydata()]
    assert sorted(drawn) == sorted(map(average, Sweep.parse(config | {"replicates": 1}).points))
    assert len({axes.get_title() for axes in figure.axes}) == 4
    assert all(len(axes.collections) == 2 for axes in figure.axes)  # a band for each α


def test_a_length_that_a_replicate_lacks_counts_as_zero():
    first, second = Sweep.parse({"radius": 5, "alpha": -2.5, "replicates": 2}).points
    rows = [
        first | {"length": 0, "share": 1.0},
        second | {"length": 0, "share": 0.6},
        second | {"length": 1, "share": 0.4},
    ]
    lengths = table_of(
        PATH_LENGTHS, [row | {"neurons": 9, "paths_exact": True} for row in rows]
    ).to_pandas()
    assert distributions(lengths).axes[0].lines[0].get_ydata().tolist() == [0.8, 0.2, 0]


def test_diameters_have_no_slopes_and_bounds_are_not_drawn_as_values():
    known = {5: 3, 10: 4, 15: 4}
    bounds = {"diameter_lower": 5, "diameter_upper": 8, "paths_exact": False}
    runs = planted(
        {"radius": [*known, 20], "alpha": -2.5},
        lambda p: {"diameter": known[p["radius"]]} if p["radius"] in known else bounds,
    )
    figure = diameter(runs)
    (axes,) = figure.axes
    assert (
        axes.lines[0].get_ydata().tolist() == [3, 4, 4] and axes.lines[0].get_linestyle() == "None"
    )
    segments = [segment for lines in axes.collections for segment in lines.get_segments()]
    assert len(segments) == 2 and all((np.diff(segment, axis=0) == 0).any() for segment in segments)
    assert (axes.get_yticks() % 1 == 0).all() and "bounds" in figure.legends[0].get_texts()[
        -1
    ].get_text()
