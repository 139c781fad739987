"""The user's graphs beside the model's, against edge density."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.basics.amounts import as_count
from spikeflow.figures.colours import MEASURED
from spikeflow.figures.graphs import GRAPH_KEY, numbered
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style, lay_out, size_label
from spikeflow.figures.panel import CLUSTERING, DIAMETER, LARGEST_SHARE, PATH_LENGTH, Panel
from spikeflow.figures.parameters import (
    alternatives,
    family,
    longest_axes,
    ordered_values,
    spelled,
    symbol,
    worth_stating,
)
from spikeflow.figures.plot import draw_layout
from spikeflow.figures.replicates import summarised
from spikeflow.figures.series import BAND, DOT, draw_bounds, draw_dots, draw_marks
from spikeflow.figures.style import INK, Look
from spikeflow.user_files.cohorts import level_in

_PANELS = [
    replace(measure, x="edge_density", x_label="edge density", log="x", by="cut")
    for measure in (PATH_LENGTH, CLUSTERING, LARGEST_SHARE, DIAMETER)
]
_MOST_FACETS, _MOST_DOTTED = 4, 30

Group = tuple[str, Look, pd.DataFrame]


def comparison_figure(table: pd.DataFrame, runs: pd.DataFrame) -> Figure:
    """Every set of panels repeats the user's graphs, so that each model has them beside it."""
    table = table.assign(largest_share=table.largest_component / table.neurons)
    is_model, has_edges = table.kind == "model", table.edges > 0
    along = _along(table[is_model])
    model = table[is_model].assign(cut=numbered(table[is_model], along))
    # A graph without edges still counts in its point's mean, unless the whole point has none.
    is_drawn = has_edges.copy()
    is_drawn[is_model] = _point_has_edges(model)
    ranges = [
        f"{symbol(axis)} runs from {spelled(values[0])} to {spelled(values[-1])}"
        for axis in along
        if len(values := ordered_values(model, axis)) > 1
    ]
    notes = [f"Along the model's curves, {' and '.join(ranges)}."] if ranges else []
    if empty := int((~is_drawn).sum()):
        notes.append(f"Left out for having no edges: {as_count(empty, 'graph')}.")
    style = Style(
        ["radius", "neuron_count", "alpha"],
        tuple(along),
        beside=True,
        sized=True,
        among_others=True,
        stated=worth_stating(model),
    )
    layout = lay_out(model[is_drawn[is_model]], runs, style, _MOST_FACETS)
    # A file that holds its own coordinates gives its name to the model's network too.
    groups = [
        (f"{label}, observed" if label in layout.labels.values() else label, look, rows)
        for label, look, rows in _groups(table[~is_model & is_drawn])
    ]
    panels = _PANELS
    if (lengths := table.average_path_length).max() > 5 * lengths.min():
        panels = [replace(p, log="xy") if p.y in (PATH_LENGTH.y, DIAMETER.y) else p for p in panels]
    return draw_layout(layout, panels, notes, partial(_draw_groups, groups))


def _along(model: pd.DataFrame) -> list[str]:
    """What changes along the model's curves: the cut if that is swept, or else the longest axis."""
    cuts, swept = alternatives("threshold"), longest_axes(model)
    if not swept or set(swept) & set(cuts) or len(family(swept[0])) > 1:
        return cuts
    return swept[:1]


def _point_has_edges(model: pd.DataFrame) -> np.ndarray:
    point = numbered(model, [name for name in GRAPH_KEY if name != "replicate"])
    return (model.edges.groupby(point).transform("max") > 0).to_numpy()


def _groups(observed: pd.DataFrame) -> list[Group]:
    """A group for each entry of `compare`. If they outnumber the looks, single graphs share one."""
    observed = observed.assign(
        entry=[_entry(*each) for each in zip(observed.network, observed.subject, strict=True)],
        cut=numbered(observed, ["keep", "weight_threshold"]),
        graph_id=-1 - np.arange(len(observed)),  # apart from the model's
    )
    entries = [(str(name), rows) for name, rows in observed.groupby("entry", sort=False)]
    groups = []
    named = MEASURED if len(entries) <= len(MEASURED) else MEASURED[:-1]
    for (name, rows), look in zip(entries, named, strict=False):
        subjects = rows.subject.nunique()
        about = [as_count(subjects, "subject")] * (subjects > 1) + [size_label(rows.neurons)]
        groups.append((f"{name or 'observed'} ({', '.join(about)})", look, rows))
    if others := [rows for _, rows in entries[len(groups) :]]:
        rows = pd.concat(others)
        label = f"{len(rows):,} other observed graphs ({size_label(rows.neurons)})"
        groups.append((label, MEASURED[-1] | {"linestyle": ""}, rows.assign(cut=rows.graph_id)))
    return groups


def _entry(name: str, subject: str | None) -> str:
    """A graph's name without the level and the subject that were added to its entry's."""
    if level := level_in(name):
        name = name.removesuffix(level.replace(" ", "")).removesuffix("-")
    return name if pd.isna(subject) else name.removesuffix(str(subject)).removesuffix("-")


def _draw_groups(groups: list[Group], axes: Axes, panel: Panel, key: Key) -> None:
    """Dashed, to stand apart from the model."""
    for label, own, rows in groups:
        look: Look = {"linestyle": "--" if rows.cut.nunique() > 1 else "", "linewidth": 1} | own
        key.series[label] = look
        rows = rows.assign(estimated=rows[panel.exact].eq(False) if panel.exact else False)
        lacking = rows[panel.y].isna()
        if panel.y == DIAMETER.y:
            bounded = rows.diameter_lower < rows.diameter_upper
            draw_bounds(axes, rows[bounded], panel, look, key)
            lacking &= ~bounded
        key.undefined(panel.y_label, rows.graph_id[lacking])
        if len(rows := rows.dropna(subset=panel.y)):
            points = summarised(rows, panel, ["estimated"])
            drawn: Look = look | {"linestyle": ""} if panel.y == DIAMETER.y else look
            axes.plot(points.x, points.y, zorder=2.5, **drawn)
            draw_marks(axes, points, points.x, points.y, key)
            if points.graphs.max() > 1:
                _draw_spread(axes, rows, points, panel, look["color"], key)


def _draw_spread(
    axes: Axes, rows: pd.DataFrame, points: pd.DataFrame, panel: Panel, colour: str, key: Key
) -> None:
    """Subjects cut at one weight differ in density too, so each is drawn at its own."""
    key.notes.append("A cohort's marker is the mean of its subjects, and for diameter the median.")
    if points.graphs.max() <= _MOST_DOTTED or (rows.groupby("cut")[panel.x].nunique() > 1).any():
        draw_dots(axes, rows[panel.x], rows[panel.y], {"color": colour, "marker": "s"})
        key.marks["one subject"] = DOT | {"color": INK, "marker": "s"}
    else:
        axes.vlines(points.x, points.low, points.high, color=colour, alpha=0.4, linewidth=4)
        key.marks["middle 95% of subjects"] = BAND | {"color": INK, "alpha": 0.4, "linewidth": 4}
