"""Draw a table so that every parameter that varies gets its own colour or its own panel.

Only replicates of one point are ever averaged. They get a band.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from spikeflow.figures.style import MARKERS, palette, plain
from spikeflow.storage.schemas import AXIS_COLUMNS
from spikeflow.sweep.points import spell
from spikeflow.tables.summary import confidence_interval

SYMBOLS = {"radius": "R", "alpha": "α", "beta": "β", "threshold": "θ", "density": "ρ"}
ESTIMATE = "estimate from sampled sources"
_DASHES = ("-", "--", ":", "-.")
_MOST_MARKERS = 30

Look = dict[str, Any]  # keyword arguments of a line


@dataclass(frozen=True)
class Panel:
    """y against x, as a line for each point of the sweep and each value of the column `split`."""

    x: str
    y: str
    x_label: str
    y_label: str
    log: str = ""  # which of x and y
    whole: str = ""  # which of x and y have whole-number ticks
    where: str | None = None  # a pandas query
    split: str | None = None
    by: str | None = None  # what replicates are matched on, if their x differs
    exact: str | None = None  # a column that is false where y is an estimate
    spread: str | None = None  # a column of standard deviations, drawn as bars
    draw: Callable[[Axes, pd.DataFrame, Look], None] | None = None  # in place of the line


def varying_axes(table: pd.DataFrame) -> list[str]:
    """The parameters that take more than one value. A user's network is always named."""
    names = [name for name in AXIS_COLUMNS.names if name in table]
    return [name for name in names if table[name].nunique() > (0 if name == "network" else 1)]


def describe(row: pd.Series, axes: Sequence[str]) -> str:
    """The row's values of these parameters."""
    parts = (
        plain(row[axis])
        if axis in ("network", "geometry")
        else f"{SYMBOLS.get(axis, axis)} = {spell(row[axis]).replace('-', '−').replace('inf', '∞')}"
        for axis in axes
        if not pd.isna(row[axis])
    )
    return ", ".join(parts)


def plot(
    table: pd.DataFrame,
    panels: Sequence[Panel],
    colour: Sequence[str] = ("radius", "alpha"),
    along: Sequence[str] = (),
    stated: Sequence[str] = ("radius", "alpha"),
    label: Callable[[pd.DataFrame], str] | None = None,
) -> Figure:
    """Draw the panels. Parameters in `along` change along x; of the rest, those in `colour` get
    colours, and each combination of the others gets panels of its own. `stated` ones are named in
    the title even if they do not vary. `label` adds to the legend entry of a colour."""
    varying = [axis for axis in varying_axes(table) if axis not in along]
    coloured = [axis for axis in varying if axis in colour or axis == "network"] or varying[:1]
    faceted = [axis for axis in varying if axis not in coloured]
    table = table.assign(_colour=_names(table, coloured), _facet=_names(table, faceted))
    colours, facets = list(table._colour.unique()), list(table._facet.unique()) or [""]
    looks = {
        name: {"color": shade, "marker": MARKERS[index % len(MARKERS)]}
        for index, (name, shade) in enumerate(zip(colours, palette(len(colours)), strict=True))
    }
    figure, grid = _grid(len(facets), len(panels))
    legend: dict[str, Look] = {}
    for name, rows in table.groupby("_colour", sort=False):
        if text := " ".join(filter(None, [name, label and label(rows)])):
            legend[text] = looks[name]
    for facet, row_of_axes in zip(facets, grid, strict=True):
        for panel, axes in zip(panels, row_of_axes, strict=True):
            rows = table[table._facet == facet]
            legend |= _draw_panel(axes, rows.query(panel.where) if panel.where else rows, panel, looks)
            axes.set_title(facet)
    constant = [axis for axis in stated if axis not in (*varying, *along)]
    if len(table) and (title := describe(table.iloc[0], constant)):
        figure.suptitle(title)
    add_legend(figure, legend)
    return figure


def add_legend(figure: Figure, entries: dict[str, Look]) -> None:
    """One legend below all panels, in as many columns as fit."""
    if entries:
        width, height = figure.get_size_inches()
        fitting = max(int(width / (0.6 + 0.066 * max(map(len, entries)))), 1)
        rows = math.ceil(len(entries) / fitting)
        figure.set_size_inches(width, height + 0.17 * rows)
        handles = [Line2D([], [], **look) for look in entries.values()]
        figure.legend(handles, list(entries), loc="outside lower center", ncols=math.ceil(len(entries) / rows))


def _names(table: pd.DataFrame, axes: list[str]) -> list[str]:
    """Each row's description, worked out once for each distinct row."""
    if not axes:
        return [""] * len(table)
    group = table.groupby(axes, dropna=False, sort=False).ngroup().to_numpy()
    names = [describe(table.iloc[first], axes) for first in np.unique(group, return_index=True)[1]]
    return [names[index] for index in group]


def _grid(facets: int, panels: int) -> tuple[Figure, np.ndarray]:
    """The figure, and its axes as [facet, panel]."""
    count = facets * panels
    if panels == 1:
        columns = min(facets, max(2, math.ceil(math.sqrt(facets))))
    else:
        columns = panels if facets > 1 or panels <= 3 else 2 if panels == 4 else 3
    rows = math.ceil(count / columns)
    width, height = (4.8, 3.2) if count == 1 else (3.5, 2.6) if columns <= 2 else (2.6, 2.2)
    figure = Figure(figsize=(width * columns, height * rows))
    axes = figure.subplots(rows, columns, squeeze=False, sharex=panels == 1, sharey=panels == 1).ravel()
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count].reshape(facets, panels)


def _draw_panel(axes: Axes, table: pd.DataFrame, panel: Panel, looks: dict[str, Look]) -> dict[str, Look]:
    """Returns the entries that the legend needs besides the colours."""
    legend: dict[str, Look] = {}
    splits = list(table[panel.split].unique()) if panel.split else [None]
    for index, split in enumerate(splits):
        style: Look = {"linestyle": _DASHES[index % len(_DASHES)]}
        if split is not None and len(looks) == 1:  # colour is free to repeat what the dashes say
            style |= {"color": palette(len(splits))[index], "marker": MARKERS[index]}
        if split is not None:
            legend[str(split)] = {"color": "0.25"} | style
        rows = table[table[panel.split] == split] if panel.split else table
        for name, series in rows.groupby("_colour", sort=False):
            if panel.draw:
                panel.draw(axes, series, looks[name] | style)
            elif _draw_line(axes, series, panel, looks[name] | style):
                legend[ESTIMATE] = _ring("0.25")
    finish(axes, panel)
    return legend


def _draw_line(axes: Axes, series: pd.DataFrame, panel: Panel, look: Look) -> bool:
    """Returns whether any point is an estimate."""
    series = series.dropna(subset=[panel.x, panel.y])
    for axis, column in (("x", panel.x), ("y", panel.y)):
        series = series[series[column] > 0] if axis in panel.log else series
    groups = series.groupby(panel.by or panel.x, dropna=False)
    x, y = groups[panel.x].mean(), groups[panel.y].mean()
    axes.plot(x, y, **look | ({"marker": None} if len(x) > _MOST_MARKERS else {}))
    if len(x) < len(series):
        low, high = np.array([confidence_interval(values) for _, values in groups[panel.y]]).T
        low = np.maximum(low, groups[panel.y].min() / 2) if "y" in panel.log else low
        if len(x) == 1:
            axes.vlines(x, low, high, color=look["color"], alpha=0.25, linewidth=8)
        else:
            axes.fill_between(x, low, high, color=look["color"], alpha=0.25, linewidth=0)
    if panel.spread:
        axes.errorbar(x, y, groups[panel.spread].mean(), fmt="none", ecolor=look["color"])
    estimated = ~groups[panel.exact].all() if panel.exact else np.zeros(len(x), bool)
    axes.plot(x[estimated], y[estimated], **_ring(look["color"]))
    return bool(estimated.any())


def _ring(colour: Any) -> Look:
    return {"color": colour, "marker": "o", "markersize": 7.5, "fillstyle": "none", "linestyle": "", "markeredgewidth": 0.6}


def finish(axes: Axes, panel: Panel) -> None:
    """Label the axes, and set their scales and ticks."""
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    if not np.isfinite(axes.dataLim.get_points()).all():
        axes.text(0.5, 0.5, "no values in this sweep", ha="center", color="0.4", transform=axes.transAxes)
        return
    for name, axis in (("x", axes.xaxis), ("y", axes.yaxis)):
        if name in panel.log:
            axes.set(**{f"{name}scale": "log"})
            low, high = axis.get_view_interval()
            if high < 300 * low:  # powers of ten alone would leave few labels
                axis.set_major_locator(LogLocator(subs=(1, 2, 5) if high < 40 * low else (1, 3)))
                axis.set_major_formatter(FuncFormatter(_short))
                axis.set_minor_formatter(NullFormatter())
        elif name in panel.whole:
            axis.set_major_locator(MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(FuncFormatter(_short))


def _short(value: float, _: object = None) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}".replace("-", "−")
