"""Draw one series: its line, its replicates or their band, and its marks."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from spikeflow.figures.graphs import ENDINGS
from spikeflow.figures.key import Key
from spikeflow.figures.panel import NAME, Panel
from spikeflow.figures.parameters import evenly_chosen
from spikeflow.figures.replicates import summarised
from spikeflow.figures.style import INK, Look

_FEW = 9  # replicates that are drawn one by one
_MOST_MARKERS, _MOST_MARKS, _MARKS_ON_A_CURVE = 20, 30, 3
_MOST_JOINED, _MOST_LARGE_DOTS, _MOST_VECTOR_DOTS = 300, 300, 3000
_OUTLINE: Look = {
    "linestyle": "",
    "fillstyle": "none",
    "markeredgewidth": 0.6,
    "zorder": 3,
    "color": "0.1",
}
MARKS: dict[str, tuple[str, Look]] = {
    flag: (label, _OUTLINE | {"marker": marker, "markersize": size})
    for flag, label, marker, size in (
        ("estimated", "estimate from sampled sources", "o", 7.5),
        ("unfrozen", f"has a run that {ENDINGS['unfrozen']}", "x", 7),
        ("unmoved", f"has a run that {ENDINGS['unmoved']}", "s", 7.5),
    )
}
DOT: Look = {"linestyle": "", "marker": "o", "markersize": 2.4, "markeredgewidth": 0, "alpha": 0.5}
BAND: Look = {"alpha": 0.25, "linewidth": 7, "solid_capstyle": "butt"}


def draw_series(axes: Axes, series: pd.DataFrame, panel: Panel, look: Look, key: Key) -> None:
    """Draw the rows that have a value, and tell the key of the others."""
    series = series.assign(estimated=series[panel.exact].eq(False) if panel.exact else False)
    lacking = series[panel.y].isna()
    if panel.y == "diameter":
        bounded = (series.diameter_lower < series.diameter_upper) & series[panel.x].notna()
        draw_bounds(axes, series[bounded], panel, look, key)
        lacking &= ~bounded
    if not panel.levels:
        lacking |= series[panel.x].isna()
    key.undefined(panel.y_label, series.graph_id[lacking])
    series = series.dropna(subset=panel.y)
    placed, unplaced = series.dropna(subset=panel.x), series[series[panel.x].isna()]
    if _is_cloud(placed, panel):
        draw_dots(axes, placed[panel.x], placed[panel.y], look, size=4)  # as large as a mean
        key.marks["one graph"] = DOT | {"color": INK}
        draw_marks(axes, placed, placed[panel.x], placed[panel.y], key)
    elif len(placed):
        _draw_line(axes, placed, panel, look, key)
    if len(unplaced) and panel.levels:
        _draw_level(axes, unplaced, panel, look, key)


def draw_dots(axes: Axes, x: Any, y: Any, look: Look, size: float = DOT["markersize"]) -> None:
    """Small markers, which a PDF holds as an image if they are many."""
    dots: Look = look | DOT | {"marker": look.get("marker", "o"), "zorder": 1.8}
    dots["markersize"] = 1.4 if len(x) > _MOST_LARGE_DOTS else size
    axes.plot(x, y, rasterized=len(x) > _MOST_VECTOR_DOTS, **dots)


def draw_marks(
    axes: Axes, flags: pd.DataFrame, x: Any, y: Any, key: Key, curve: bool = False, **placing: Any
) -> None:
    """Mark the flagged points. Along a `curve` of the same graphs, a few marks say as much."""
    for flag, (label, shape) in MARKS.items():
        if flag in flags and len(flagged := np.flatnonzero(flags[flag])):
            most = _MARKS_ON_A_CURVE if curve and flags[flag].all() else _MOST_MARKS
            if len(flagged) > most == _MOST_MARKS:
                key.notes.append(f"Where marks would crowd, a series has only {most} of them.")
            chosen = evenly_chosen(flagged, most)
            key.marks[label] = shape
            axes.plot(np.asarray(x)[chosen], np.asarray(y)[chosen], **key.marks[label], **placing)


def _is_cloud(series: pd.DataFrame, panel: Panel) -> bool:
    """Networks of different sizes have no x in common to be averaged at. And a line through very
    many independent graphs would only fill the panel with their noise."""
    if panel.x == "neurons" and series.grouped.any():
        return True
    return series.graph_id.is_unique and series[panel.by or panel.x].nunique() > _MOST_JOINED


def _draw_line(
    axes: Axes, series: pd.DataFrame, panel: Panel, look: Look, key: Key, **placing: Any
) -> pd.DataFrame:
    """Returns the points of the line."""
    points = summarised(series, panel, list(MARKS))
    x, y = points.x.to_numpy(float), points.y.to_numpy(float)
    plot = partial(axes.plot, **placing)
    if not panel.joined:
        apart: Look = look | {"linestyle": ""}
        plot(x, y, **apart)
    elif panel.y == "diameter":  # a whole number, so a slope would claim values in between
        unjoined: Look = look | {"linestyle": ""}
        plot(x, y, **unjoined)
        level = y[1:] == y[:-1]
        axes.hlines(y[1:][level], x[:-1][level], x[1:][level], color=look["color"], linewidth=1.2)
        if len(x) > 1:
            key.notes.append("Only equal diameters are joined.")
    else:
        marked = evenly_chosen(range(len(x)), len(x) if len(x) <= _MOST_MARKERS else 5)
        plot(x, y, markevery=marked, **look)
    if points.graphs.max() > 1:
        _draw_replicates(axes, series, points, panel, {"color": look["color"]} | placing, key)
    if panel.spread and points.spread.notna().any():
        # One-sided, since a ratio less its deviation can be below 0.
        bars = np.column_stack([y, y + points.spread, np.full(len(y), np.nan)])
        plot(x.repeat(3), bars.ravel(), color=look["color"], linewidth=0.7)
        key.marks["1 sd over null samples, upward"] = _bar()
    draw_marks(axes, points, x, y, key, not series.graph_id.is_unique, **placing)
    return points


def _draw_replicates(
    axes: Axes, series: pd.DataFrame, points: pd.DataFrame, panel: Panel, look: Look, key: Key
) -> None:
    middle = "Diameters are medians" if panel.y == "diameter" else "Markers and lines are means"
    key.averaged(middle, points.graphs)
    if series.grouped.any() and panel.x != NAME:
        key.notes.append("The graphs of a group count as its replicates.")
    if points.graphs.max() <= _FEW:
        draw_dots(axes, series[panel.x], series[panel.y], look)
        key.marks["one replicate"] = DOT | {"color": INK}
        return
    if len(points) == 1:
        axes.plot(points.x.repeat(2), points[["low", "high"]].iloc[0], **look, **BAND)
    elif panel.y == "diameter" or not panel.joined:
        axes.vlines(points.x, points.low, points.high, **look, alpha=0.25, linewidth=5)
    else:
        axes.fill_between(points.x, points.low, points.high, **look, alpha=0.25, linewidth=0)
    key.marks["middle 95% of replicates"] = BAND | {"color": INK}


def _draw_level(axes: Axes, series: pd.DataFrame, panel: Panel, look: Look, key: Key) -> None:
    """A line across the panel. Its marker is beyond the axis, where it cannot be read as an x, and
    staggered, so that equal ones all show."""
    placed = series.assign(**{panel.x: 1.03 + 0.03 * (series.series_id % 4)})
    placing = {"transform": axes.get_yaxis_transform(), "clip_on": False}
    points = _draw_line(axes, placed, panel, look, key, **placing)
    dashes = look.get("linestyle", "-")
    axes.axhline(points.y.iloc[0], color=look["color"], linestyle=dashes, linewidth=0.6, zorder=1.7)
    key.notes.append(f"Graphs that have no {panel.x_label} are level lines, marked at the right.")


def draw_bounds(axes: Axes, bounded: pd.DataFrame, panel: Panel, look: Look, key: Key) -> None:
    """Bars for the diameters that are not known exactly."""
    if len(bounded):
        bars = bounded.drop_duplicates([panel.x, "diameter_lower", "diameter_upper"])
        heights = [np.zeros(len(bars)), bars.diameter_upper - bars.diameter_lower]
        axes.errorbar(
            bars[panel.x], bars.diameter_lower, heights, fmt="none", ecolor=look["color"], capsize=3
        )
        draw_marks(axes, bounded, bounded[panel.x], bounded.diameter_lower, key)
        key.marks["proven bounds on the diameter"] = _bar()


def _bar() -> Look:
    return {"color": INK, "marker": "|", "markersize": 10, "linestyle": "", "markeredgewidth": 0.8}
