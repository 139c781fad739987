"""Draw one panel: its lines, their bands over replicates, and its axes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from spikeflow.figures.style import MARKERS, palette
from spikeflow.tables.summary import confidence_interval

ESTIMATE = "estimate from sampled sources"
BOUNDS = "proven bounds on the diameter"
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
    fill: str | None = None  # what y is at an x that a replicate lacks: "zero", or as in a "tail"
    reference: float | None = None  # a level to mark
    draw: Callable[[Axes, pd.DataFrame, Look], None] | None = None  # in place of the line
    overlay: Callable[[Axes, pd.DataFrame, Look], None] | None = None  # besides the line


def draw_panel(
    axes: Axes, table: pd.DataFrame, panel: Panel, looks: dict[str, Look]
) -> dict[str, Look]:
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
            elif panel.y == "diameter":
                if _draw_diameters(axes, series, panel, looks[name] | style):
                    legend[BOUNDS] = {
                        "color": "0.25",
                        "marker": "|",
                        "markersize": 10,
                        "linestyle": "",
                    }
            elif _draw_line(axes, series, panel, looks[name] | style):
                legend[ESTIMATE] = _ring("0.25")
            if panel.overlay:
                panel.overlay(axes, series, looks[name] | style)
    if panel.reference is not None and len(table.dropna(subset=panel.y)):
        axes.axhline(panel.reference, color="0.5", linewidth=0.7, zorder=1)
    _finish(axes, panel)
    return legend


def _draw_line(axes: Axes, series: pd.DataFrame, panel: Panel, look: Look) -> bool:
    """Returns whether the line is an estimate anywhere."""
    series = series.dropna(subset=[panel.x, panel.y])
    series = series[series[panel.x] > 0] if "x" in panel.log else series
    place = series[panel.by or panel.x].fillna(0)
    values = (
        series.groupby([place, series.replicate.fillna(0)])[panel.y].mean().unstack()
    )  # a row for each x
    if panel.fill:
        values = (values.bfill() if panel.fill == "tail" else values).fillna(0)
    if panel.fill == "zero" and "y" not in panel.log and len(values):  # let the line come down to 0
        values.loc[values.index[-1] + 1] = 0
    if "y" in panel.log:
        values = values[values.mean(axis=1) > 0]

    def mean_of(column: str) -> pd.Series:
        return series[column].groupby(place).mean().reindex(values.index)

    x = mean_of(panel.x).to_numpy(float) if panel.by else values.index.to_numpy(float)
    y = values.mean(axis=1).to_numpy()
    axes.plot(x, y, markevery=[] if len(x) > _MOST_MARKERS else None, **look)
    if values.shape[1] > 1:
        low, high = confidence_interval(values)
        if panel.y_label.startswith("share"):
            low, high = low.clip(lower=0), high.clip(upper=1)
        low = np.maximum(low, y / 10) if "y" in panel.log else low
        if len(x) == 1:
            axes.vlines(x, low, high, color=look["color"], alpha=0.25, linewidth=8)
        else:
            axes.fill_between(x, low, high, color=look["color"], alpha=0.25, linewidth=0)
    if panel.spread:
        axes.errorbar(x, y, mean_of(panel.spread), fmt="none", ecolor=look["color"])
    estimated = (mean_of(panel.exact) < 1).to_numpy() if panel.exact else np.zeros(len(x), bool)
    axes.plot(x[estimated], y[estimated], **_ring(look["color"]))
    return bool(estimated.any())


def _draw_diameters(axes: Axes, series: pd.DataFrame, panel: Panel, look: Look) -> bool:
    """A diameter is a whole number, so only equal ones are joined. Replicates span a band.

    Returns whether any is only bounded, and so drawn as a bar.
    """
    series = series.assign(x=series.groupby(panel.by, dropna=False)[panel.x].transform("mean"))
    known = series.dropna(subset="diameter")
    spans = known.groupby("x").diameter.agg(
        ["min", "max", lambda values: values.quantile(0.5, "lower")]
    )
    x, (low, high, median) = spans.index.to_numpy(), spans.to_numpy(float).reshape(-1, 3).T
    level = median[1:] == median[:-1]
    axes.hlines(median[1:][level], x[:-1][level], x[1:][level], color=look["color"], linewidth=1.2)
    axes.plot(known.x, known.diameter, linestyle="", color=look["color"], marker=look["marker"])
    if (low < high).any():
        axes.vlines(x, low, high, color=look["color"], alpha=0.25, linewidth=6)
    bounded = series[series.diameter_lower < series.diameter_upper]
    if len(bounded):
        bars = [np.zeros(len(bounded)), bounded.diameter_upper - bounded.diameter_lower]
        axes.errorbar(
            bounded.x, bounded.diameter_lower, bars, fmt="none", ecolor=look["color"], capsize=3
        )
    return bool(len(bounded))


def _ring(colour: Any) -> Look:
    return {
        "color": colour,
        "marker": "o",
        "markersize": 7.5,
        "fillstyle": "none",
        "linestyle": "",
        "markeredgewidth": 0.6,
    }


def _finish(axes: Axes, panel: Panel) -> None:
    """Label the axes, and set their scales and ticks."""
    axes.set(xlabel=panel.x_label, ylabel=panel.y_label)
    if not np.isfinite(axes.dataLim.get_points()).all():
        axes.text(
            0.5, 0.5, "no values in this sweep", ha="center", color="0.4", transform=axes.transAxes
        )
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
            axis.set_major_locator(
                MaxNLocator("auto", integer=True, min_n_ticks=1, steps=[1, 2, 5, 10])
            )
            axis.set_major_formatter(FuncFormatter(_short))


def _short(value: float, _: object = None) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}".replace("-", "−")
