"""The four distributions that a fit compares: observed, and at each model's best point."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator

from spikeflow.figures.fit_parts import (
    MODEL_COLOURS,
    model_label,
    name_row,
    nothing_fitted,
    shown_groups,
)
from spikeflow.figures.key import Key
from spikeflow.figures.style import Look
from spikeflow.fitting.energy import STATISTICS

_WIDTH, _HEIGHT = 2.1, 1.6  # of a panel, in inches
# Dashes repeat what colours say, for print in grey. Of two curves that often coincide, the lower is
# wide and pale: holdout under observed, and thinned under spatial.
_LINES: dict[str, Look] = {
    "spike_flow": {"linewidth": 1.2},
    "thinned": {"linewidth": 2.6, "alpha": 0.6, "zorder": 1.8},
    "spatial": {"linewidth": 1.2, "linestyle": "-."},
    "matching": {"linewidth": 1.2, "linestyle": "--"},
}
_LOOKS: dict[str, Look] = {
    "observed": {"color": "black", "linewidth": 1.6},
    "holdout": {"color": "0.7", "linewidth": 3.4, "zorder": 1.9},
} | {model: {"color": colour} | _LINES[model] for model, colour in MODEL_COLOURS.items()}


def distributions(distributions: pd.DataFrame) -> Figure:
    """A row for each group and a column for each statistic."""
    key = Key()
    groups = shown_groups(distributions, key)
    if not groups:
        return nothing_fitted()
    figure = Figure(figsize=(_WIDTH * len(STATISTICS) + 0.3, _HEIGHT * len(groups) + 0.3))
    grid = figure.subplots(len(groups), len(STATISTICS), squeeze=False, sharey=True)
    quantiles = distributions.dropna(subset="value").sort_values("share")
    for group, row in zip(groups, grid, strict=True):
        own = quantiles[quantiles["group"] == group]
        for statistic, axes in zip(STATISTICS, row, strict=True):
            _draw_panel(axes, own[own.statistic == statistic], statistic)
        row[0].set_ylabel("share at or below")
        name_row(row[0], group, _HEIGHT)
    for statistic, axes in zip(STATISTICS, grid[-1], strict=True):
        axes.set_xlabel(statistic.replace("_", " "))
    drawn = set(quantiles.source[quantiles["group"].isin(groups)])
    key.series = {model_label(source): look for source, look in _LOOKS.items() if source in drawn}
    key.notes.append(
        "Each model is at its best point, pooled over its fresh runs. A cohort is pooled over its "
        "subjects. Edge length is in the unit of the coordinates. The betweenness axis is linear "
        "up to 1 and logarithmic beyond."
    )
    key.add_to(figure)
    return figure


def _draw_panel(axes: Axes, quantiles: pd.DataFrame, statistic: str) -> None:
    if statistic == "betweenness":
        axes.set_xscale("symlog", linthresh=1, linscale=0.5)
        axes.xaxis.set_minor_locator(NullLocator())
    else:
        axes.xaxis.set_major_locator(
            MaxNLocator(5, steps=[1, 2, 5, 10], integer=statistic == "degree")
        )
    for source, look in _LOOKS.items():
        if len(own := quantiles[quantiles.source == source]):
            axes.plot(own.value, own.share, **look)
    axes.set(ylim=(-0.03, 1.03), yticks=[0, 0.5, 1])
    if quantiles.empty:
        axes.text(0.5, 0.5, "no values", ha="center", color="0.4", transform=axes.transAxes)
