"""Figs. 2 to 5: path lengths and diameter."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.figures.panels import Look, Panel, plot
from spikeflow.storage.schemas import POINT

_FIG2_RADII = (10, 12.5, 15)
_FIG2_SMALLEST = {-2.5: 6.5, -3.5: 7.5}
_FIG3_RADIUS, _FIG3_ALPHA = 18.5, -3.5
_SHARE = ("length", "share", "path length", "share of ordered pairs")


def nearest(table: pd.DataFrame, axis: str, wanted: Sequence[float]) -> pd.DataFrame:
    """The rows at the values nearest to each of `wanted`. All rows if none has this parameter."""
    values = table[axis].dropna().unique()
    if not len(values):
        return table
    return table[table[axis].isin([values[np.abs(values - each).argmin()] for each in wanted])]


def distributions(lengths: pd.DataFrame) -> Figure:
    """Fig. 2."""
    generated = lengths.dropna(subset="radius")
    chosen = [
        nearest(rows, "radius", (_FIG2_SMALLEST.get(alpha, 6.5), *_FIG2_RADII))
        for alpha, rows in generated.sort_values("alpha", ascending=False).groupby("alpha", sort=False)
    ]
    table = _with_zeros(pd.concat(chosen) if chosen else lengths)
    table = table.sort_values(["radius", "alpha"], ascending=[True, False], kind="stable")
    panel = Panel(*_SHARE, whole="x", exact="paths_exact")
    return plot(table, [panel], colour=["radius"], label=_size) if table.radius.nunique() > 1 else plot(table, [panel], label=_size)


def semi_log_distribution(lengths: pd.DataFrame) -> Figure:
    """Fig. 3."""
    table = nearest(nearest(lengths, "radius", [_FIG3_RADIUS]), "alpha", [_FIG3_ALPHA])
    return plot(_with_zeros(table), [Panel(*_SHARE, log="y", whole="x", exact="paths_exact")], label=_size)


def average_path_length(runs: pd.DataFrame) -> Figure:
    """Fig. 4."""
    panel = Panel(
        "neurons", "average_path_length", "neurons", "average path length", **_scale(runs), by="radius", exact="paths_exact"
    )
    return plot(_by_alpha(runs), [panel], colour=["alpha"], along=["radius"])


def diameter(runs: pd.DataFrame) -> Figure:
    """Fig. 5."""
    scale = _scale(runs)
    panel = Panel("neurons", "diameter", "neurons", "diameter", scale["log"], scale["whole"] + "y", draw=_draw_diameters)
    figure = plot(_by_alpha(runs), [panel], colour=["alpha"], along=["radius"], label=_bounds_note)
    figure.axes[0].set_ylim(0, max(figure.axes[0].get_ylim()[1], 1) + 0.4)
    return figure


def _draw_diameters(axes: Axes, series: pd.DataFrame, look: Look) -> None:
    """A diameter is a whole number, so only equal ones are joined. Replicates span a band."""
    series = series.assign(x=series.groupby("radius", dropna=False).neurons.transform("mean"))
    known = series.dropna(subset="diameter")
    spans = known.groupby("x").diameter.agg(["min", "max", lambda values: values.quantile(0.5, "lower")])
    x, (low, high, median) = spans.index.to_numpy(), spans.to_numpy(float).reshape(-1, 3).T
    level = median[1:] == median[:-1]
    axes.hlines(median[1:][level], x[:-1][level], x[1:][level], color=look["color"], linewidth=1.2)
    axes.plot(known.x, known.diameter, **look | {"linestyle": ""})
    if (low < high).any():
        axes.fill_between(x, low, high, step="mid", color=look["color"], alpha=0.2, linewidth=0)
    bounded = series[series.diameter_lower < series.diameter_upper]
    if len(bounded):
        gap = bounded.diameter_upper - bounded.diameter_lower
        bars = [np.zeros(len(gap)), gap]
        axes.errorbar(bounded.x, bounded.diameter_lower, bars, fmt="none", ecolor=look["color"], capsize=3)


def _bounds_note(series: pd.DataFrame) -> str:
    return "(bars: proven bounds)" if (series.diameter_lower < series.diameter_upper).any() else ""


def _by_alpha(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.sort_values("alpha", ascending=False, kind="stable")


def _scale(runs: pd.DataFrame) -> dict[str, str]:
    wide = runs.neurons.max() > 50 * runs.neurons.min() > 0
    return {"log": "x", "whole": ""} if wide else {"log": "", "whole": "x"}


def _size(rows: pd.DataFrame) -> str:
    neurons = rows.neurons.mean()
    return f"(N ≈ {neurons / 1000:.0f}k)" if neurons >= 2000 else f"(N ≈ {neurons:.0f})"


def _with_zeros(lengths: pd.DataFrame) -> pd.DataFrame:
    """A length that one replicate lacks has share 0 there, and must count in the mean."""
    axes = [name for name in POINT.names if name != "replicate"]
    longest = lengths.groupby(axes, dropna=False).length.transform("max")
    last = lengths.length == lengths.groupby(POINT.names, dropna=False).length.transform("max")
    ends = lengths[last].reset_index(drop=True)
    padding = ends.loc[ends.index.repeat((longest - lengths.length)[last].to_numpy() + 1)]
    steps = padding.groupby(level=0).cumcount() + 1
    return pd.concat([lengths, padding.assign(length=padding.length + steps, share=0.0)], ignore_index=True)
