"""Figs. 2 to 5: path lengths and diameter."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.panels import Panel, plot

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
        for alpha, rows in generated.sort_values("alpha", ascending=False).groupby(
            "alpha", sort=False
        )
    ]
    table = pd.concat(chosen) if chosen else lengths
    table = table.sort_values(["radius", "alpha"], ascending=[True, False], kind="stable")
    panel = Panel(*_SHARE, whole="x", exact="paths_exact", fill="zero")
    return plot(table, [panel], colour=["radius"], label=_size)


def semi_log_distribution(lengths: pd.DataFrame) -> Figure:
    """Fig. 3."""
    table = nearest(nearest(lengths, "radius", [_FIG3_RADIUS]), "alpha", [_FIG3_ALPHA])
    return plot(
        table, [Panel(*_SHARE, log="y", whole="x", exact="paths_exact", fill="zero")], label=_size
    )


def average_path_length(runs: pd.DataFrame) -> Figure:
    """Fig. 4."""
    panel = Panel(
        "neurons",
        "average_path_length",
        "neurons",
        "average path length",
        **_scale(runs),
        by="radius",
        exact="paths_exact",
    )
    return plot(_by_alpha(runs), [panel], colour=["alpha"], along=["radius"])


def diameter(runs: pd.DataFrame) -> Figure:
    """Fig. 5."""
    scale = _scale(runs)
    panel = Panel(
        "neurons",
        "diameter",
        "neurons",
        "diameter",
        scale["log"],
        scale["whole"] + "y",
        by="radius",
    )
    figure = plot(_by_alpha(runs), [panel], colour=["alpha"], along=["radius"])
    figure.axes[0].set_ylim(0, max(figure.axes[0].get_ylim()[1], 1) + 0.4)
    return figure


def _by_alpha(runs: pd.DataFrame) -> pd.DataFrame:
    return runs.sort_values("alpha", ascending=False, kind="stable")


def _scale(runs: pd.DataFrame) -> dict[str, Any]:
    wide = runs.neurons.max() > 50 * runs.neurons.min() > 0
    return {"log": "x", "whole": ""} if wide else {"log": "", "whole": "x"}


def _size(rows: pd.DataFrame) -> str:
    neurons = rows.neurons.mean()
    return f"(N ≈ {neurons / 1000:.0f}k)" if neurons >= 2000 else f"(N ≈ {neurons:.0f})"
