"""The figure of `rich_club`: the coefficient beside its nulls, their ratio, and its p."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel
from spikeflow.figures.plot import plot
from spikeflow.figures.style import INK, Look

LEAST_NODES = 5  # among fewer, one edge more or less swamps the coefficient
_SIGNIFICANT = 0.05
_NULL_MEAN: Look = {"linestyle": "--", "linewidth": 0.8}
_NULL_ENDS: Look = {"linestyle": ":", "linewidth": 0.6}


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str = ""
) -> Figure:
    """Bands are kept for replicates, as in every figure, so the nulls' range is dotted."""
    # A graph keeps its first row, so that one with nothing to draw is still counted.
    is_small = table.nodes < LEAST_NODES
    rows = table.assign(**{y: table[y].mask(is_small) for y in ("phi", "normalised", "p")})
    rows = rows[~is_small | (table.k == 0)]
    x = "degree k"
    panels = [
        Panel("k", "phi", x, "rich-club coefficient φ", whole="x", overlay=_draw_nulls),
        Panel("k", "normalised", x, "φ / nulls' mean", whole="x", reference=1),
        Panel("k", "p", x, "one-sided p", "y", "x", reference=_SIGNIFICANT, draw=_draw_p),
    ]
    notes = [
        note,
        nulls_note(table.nulls),
        f"A club is the nodes of degree above k, and is drawn if it has {LEAST_NODES} or more.",
        f"The level line of p is {_SIGNIFICANT}, not corrected for the many k.",
    ]
    if (table.nulls.between(1, 1 / _SIGNIFICANT - 2)).any():
        notes.append("With under 19 nulls, p cannot reach it.")
    return plot(rows, runs, panels, Style(["threshold", "keep", "radius"]), notes)


def nulls_note(nulls: pd.Series) -> str:
    """How many nulls the graphs have, of those that have any."""
    if (nulls := nulls[nulls > 0]).empty:
        return ""
    counts = " to ".join(f"{count:,}" for count in sorted({nulls.min(), nulls.max()}))
    return f"Nulls are rewired with the same degrees, {counts} for each graph."


def _draw_nulls(axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    nulls = series.dropna(subset="phi").groupby("k")[["null_phi", "null_low", "null_high"]].mean()
    axes.plot(nulls.null_phi, color=look["color"], **_NULL_MEAN)
    key.marks["nulls' mean"] = _NULL_MEAN | {"color": INK}
    if series.graph_id.nunique() == 1:  # a mean of ranges would be the range of nothing
        axes.plot(nulls[["null_low", "null_high"]], color=look["color"], **_NULL_ENDS)
        key.marks["middle 95% of nulls"] = _NULL_ENDS | {"color": INK}


def _draw_p(axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    axes.plot(series.groupby("k").p.median(), color=look["color"], linewidth=0.9)
    if series.graph_id.nunique() > 1:
        key.notes.append("Each k has the graphs with such a club, and p is their median.")
