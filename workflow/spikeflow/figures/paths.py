"""Figs. 2 to 5: path lengths and diameter."""

from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.colours import FIG2_RADII
from spikeflow.figures.following import follow
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import DIAMETER, PATH_LENGTH, Panel
from spikeflow.figures.parameters import longest_axes, nearest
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
_MOST_FACETS = 6


def distributions(lengths: pd.DataFrame, runs: pd.DataFrame) -> Figure:
    """Fig. 2. A sweep that has the paper's radii is drawn at those."""
    table = lengths
    if set(FIG2_RADII) <= set(runs.radius.unique()):
        in_paper = table.radius.isin(FIG2_RADII) & (table.radius != table.alpha.map(_FIG2_OMITS))
        table = table[in_paper | table.radius.isna()]
    style = Style(["radius", "neuron_count", "threshold"], sized=True, most_facets=_MOST_FACETS)
    return plot(table, runs, [_SHARES], style, whole=runs)


def semi_log_distribution(lengths: pd.DataFrame, runs: pd.DataFrame) -> Figure:
    """Fig. 3."""
    table = nearest(nearest(lengths, "radius", _FIG3_RADIUS), "alpha", _FIG3_ALPHA)
    panel = replace(_SHARES, log="y")
    style = Style(["threshold"], sized=True, most_facets=_MOST_FACETS)
    return plot(table, runs, [panel], style, whole=runs)


def average_path_length(runs: pd.DataFrame) -> Figure:
    """Fig. 4."""
    return _against_size_if_it_varies(runs, PATH_LENGTH)


def diameter(runs: pd.DataFrame) -> Figure:
    """Fig. 5."""
    figure = _against_size_if_it_varies(runs, DIAMETER)
    if figure.axes[0].get_ylabel() == DIAMETER.y_label:
        figure.axes[0].set_ylim(0, max(figure.axes[0].get_ylim()[1], 1) + 0.4)
    return figure


def _against_size_if_it_varies(runs: pd.DataFrame, measure: Panel) -> Figure:
    """Two sizes make no curve, so they give way to a longer axis."""
    sizes = {
        "radius": runs.radius[runs.neuron_count.isna()].nunique(),
        "neuron_count": runs.neuron_count.nunique(),
    }
    axis = max(sizes, key=sizes.__getitem__)
    if swept := longest_axes(runs):
        is_by_size = sizes[axis] >= min(runs[swept[0]].nunique(), 3)
    else:
        is_by_size = runs.network.nunique(dropna=False) > 1 and runs.neurons.nunique() > 1
    if not is_by_size:
        return follow(runs, runs, [measure])
    log, whole = size_scale(runs)
    panel = replace(measure, x="neurons", x_label="neurons", log=log, by=axis)
    panel = replace(panel, whole=whole + measure.whole)
    return plot(runs, runs, [panel], Style(along=axis, beside=True))


def size_scale(table: pd.DataFrame) -> tuple[str, str]:
    """A panel's `log` and `whole`, for the number of neurons along x."""
    return ("x", "") if table.neurons.max() > 50 * table.neurons.min() > 0 else ("", "x")
