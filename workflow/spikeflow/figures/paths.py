"""Figs. 2 to 5: path lengths and diameter."""

from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.colours import FIG2_RADII
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel, against_size
from spikeflow.figures.parameters import nearest
from spikeflow.figures.plot import plot

_FIG2_OMITS = {-2.5: 7.5, -3.5: 6.5}  # each α has only one of the two smallest radii
_FIG3_RADIUS, _FIG3_ALPHA = 18.5, -3.5
_SHARES = Panel(
    "length",
    "share",
    "path length",
    "share of ordered pairs",
    whole="x",
    exact="paths_exact",
    fill="zero",
)
_BY_SIZE = Style(along="radius", beside=True)


def distributions(lengths: pd.DataFrame, runs: pd.DataFrame) -> Figure:
    """Fig. 2. A sweep that has the paper's radii is drawn at those."""
    table = lengths
    if set(FIG2_RADII) <= set(runs.radius.unique()):
        in_paper = table.radius.isin(FIG2_RADII) & (table.radius != table.alpha.map(_FIG2_OMITS))
        table = table[in_paper | table.radius.isna()]
    return plot(table, runs, [_SHARES], Style(["radius"], sized=True), whole=runs)


def semi_log_distribution(lengths: pd.DataFrame, runs: pd.DataFrame) -> Figure:
    """Fig. 3."""
    table = nearest(nearest(lengths, "radius", _FIG3_RADIUS), "alpha", _FIG3_ALPHA)
    panel = replace(_SHARES, log="y")
    return plot(table, runs, [panel], Style(["threshold"], sized=True), whole=runs)


def average_path_length(runs: pd.DataFrame) -> Figure:
    """Fig. 4."""
    log, whole = size_scale(runs)
    panel = against_size("average_path_length", "average path length", log, whole, "paths_exact")
    return plot(runs, runs, [panel], _BY_SIZE)


def diameter(runs: pd.DataFrame) -> Figure:
    """Fig. 5."""
    log, whole = size_scale(runs)
    figure = plot(runs, runs, [against_size("diameter", "diameter", log, whole + "y")], _BY_SIZE)
    figure.axes[0].set_ylim(0, max(figure.axes[0].get_ylim()[1], 1) + 0.4)
    return figure


def size_scale(table: pd.DataFrame) -> tuple[str, str]:
    """A panel's `log` and `whole`, for the number of neurons along x."""
    return ("x", "") if table.neurons.max() > 50 * table.neurons.min() > 0 else ("", "x")
