"""What the figures of a fit, and that of betweenness, draw and say, on planted tables."""

import itertools
from io import BytesIO

import numpy as np
import pandas as pd
import pytest

from spikeflow.analyses import betweenness
from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, columns, table_of
from spikeflow.figures.betweenness import draw
from spikeflow.figures.fit_distributions import distributions
from spikeflow.figures.fit_landscapes import landscapes
from spikeflow.figures.fit_models import models
from spikeflow.storage.schemas import POINT

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

SHARED = columns(POINT, group=TEXT, subject=TEXT, model=TEXT, eta=FLOAT, gamma=FLOAT)
FIT = columns(SHARED, edges=INT, observed_edges=INT, ks_energy=FLOAT)
ENERGIES = [f"{of}ks_energy{end}" for of in ("", "holdout_") for end in ("", "_low", "_high")]
BEST = columns(
    SHARED,
    **dict.fromkeys([*ENERGIES, "grid_ks_energy", "floor_ks_energy"], FLOAT),
    subjects=INT,
    at_edge=TEXT,
    enough_edges=BOOL,
    fresh_runs=INT,
)
NAME = "$rest_$"  # not valid mathtext


def frame(schema, rows):
    shared = {"network": NAME, "group": NAME, "edges": 9, "observed_edges": 9, "subjects": 1}
    shared |= {"enough_edges": True, "fresh_runs": 20}
    return table_of(schema, [shared | row for row in rows]).to_pandas()


def words(figure):
    texts = [*figure.texts, *(text for legend in figure.legends for text in legend.get_texts())]
    texts += [text for axes in figure.axes for text in axes.texts]
    return " ".join(" ".join(text.get_text() for text in texts).split())


def marked(axes, marker):
    lines = [line for line in axes.lines if line.get_marker() == marker]
    return [point for line in lines for point in line.get_xydata().tolist()]


def test_landscapes_of_no_one_and_three_parameters():
    fit = [
        {"model": "spike_flow", "alpha": alpha, "scale": scale, "beta": beta}
        | {"ks_energy": scale / 100 - alpha / 100 + beta / 10, "edges": 8 if scale == 10 else 9}
        for alpha, scale, beta in itertools.product((-5, -4, -3), (10, 20, 30), (1, 2))
    ]
    fit += [{"model": "thinned", "alpha": -3, "ks_energy": 0.7}]
    fit += [
        {"model": "spatial", "eta": eta, "ks_energy": energy + noise}
        for eta, energy in ((-1, 0.6), (-4, 0.5), (-2, 0.4))
        for noise in (-0.1, 0.1)
    ]
    best = [
        {"model": "spike_flow", "alpha": -3, "scale": 20, "beta": 1, "at_edge": "alpha"},
        {"model": "spatial", "eta": -2, "grid_ks_energy": 0.4},
    ]
    figure = landscapes(frame(FIT, fit), frame(BEST, best))
    figure.savefig(BytesIO(), dpi=30)
    heat, _, curve = figure.axes[:3]
    expected = np.add.outer([0.2, 0.3, 0.4], [0.05, 0.04, 0.03])
    np.testing.assert_allclose(heat.images[0].get_array(), expected)
    assert marked(heat, "D") == [[2, 1]] and not marked(heat, "*")
    assert sorted(marked(heat, "X")) == [[0, 0], [1, 0], [2, 0]]
    np.testing.assert_allclose(marked(curve, "o"), [[-4, 0.5], [-2, 0.4], [-1, 0.6]])
    assert marked(curve, "*") == [[-2, 0.4]]
    for said in ("least over beta", "no parameter varies", "1 to 2 runs", "edge of the grid"):
        assert said in words(figure)


def test_landscapes_place_words_and_parameters_that_do_not_apply():
    fit = [
        {"model": "spike_flow", "iterations": iterations, "alpha": alpha, "ks_energy": 0.5}
        for iterations in ("frozen", "1000", "200")
        for alpha in (-3, None)
    ]
    best = [{"model": "spike_flow", "iterations": "frozen"}]
    axes = landscapes(frame(FIT, fit), frame(BEST, best)).axes[0]
    assert [text.get_text() for text in axes.get_xticklabels()] == ["−3", "n/a"]
    assert [text.get_text() for text in axes.get_yticklabels()] == ["200", "1000", "frozen"]
    assert marked(axes, "*") == [[1, 2]]


def test_models_show_intervals_holdout_floor_and_subjects():
    energies = dict(zip(ENERGIES, (0.3, 0.25, 0.35, 0.4, 0.38, 0.42), strict=True))
    best = [
        {"model": "matching", "floor_ks_energy": 0.05, "at_edge": "eta"} | energies,
        {"model": "matching", "network": "a", "subject": "a", "ks_energy": 0.2},
        {"model": "thinned", "ks_energy": 0.6, "enough_edges": False},
    ]
    figure = models(frame(BEST, best))
    figure.savefig(BytesIO(), dpi=30)
    drawn = [list(line.get_xdata()) for line in figure.axes[0].lines]
    for x in ([0.3], [0.25, 0.35], [0.4], [0.38, 0.42], [0.2], [0.05, 0.05], [0.6]):
        assert x in drawn
    for said in ("20 fresh runs", "† eta", "fewer edges", "one subject", "floor"):
        assert said in words(figure)
    assert "holdout" not in words(models(frame(BEST, best[2:])))


def test_many_groups_are_cut_and_none_is_no_error():
    best = [
        {"model": "spatial", "ks_energy": 0.5, "group": name, "network": name}
        for name in "abcdefghijk"
    ]
    figure = models(frame(BEST, best))
    assert len(figure.axes) == 8 and "8 of 11 groups" in words(figure)
    assert "no values" in words(models(frame(BEST, [])))
    assert "no values" in words(landscapes(frame(FIT, []), frame(BEST, [])))


def test_distributions_are_cumulative_curves():
    rows = [
        {"group": NAME, "source": source, "statistic": "clustering", "share": share}
        | {"value": share * most}
        for source, most in (("spike_flow", 0.5), ("observed", 1))
        for share in (1, 0, 0.5)
    ]
    figure = distributions(pd.DataFrame(rows))
    figure.savefig(BytesIO(), dpi=30)
    observed, model = figure.axes[1].lines
    assert observed.get_xydata().tolist() == [[0, 0], [0.5, 0.5], [1, 1]]
    assert model.get_xydata().tolist() == [[0, 0], [0.25, 0.5], [0.5, 1]]
    assert "observed spike flow" in words(figure) and "holdout" not in words(figure)


def test_betweenness_counts_zeros_and_names_a_graph_without_any():
    graphs = {"path": np.eye(5, k=1) + np.eye(5, k=-1), "complete": np.ones((4, 4))}
    rows = [
        row | {"network": name}
        for name, graph in graphs.items()
        for row in betweenness.measure(graph).to_pylist()
    ]
    table = table_of(columns(POINT, betweenness.COLUMNS), rows).to_pandas()
    runs = table_of(columns(POINT, stop_reason=TEXT, transfers=INT), []).to_pandas()
    figure = draw(table, None, runs, "")
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[3, 0.6], [4, 0.2]]
    assert "complete (measured): no values" in words(figure)
