"""The main measures against the parameter that a sweep varies most."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel, against_size
from spikeflow.figures.parameters import (
    AXIS,
    as_numbers,
    axis_label,
    ordered_values,
    spelled,
    varying_axes,
)
from spikeflow.figures.paths import size_scale
from spikeflow.figures.plot import plot
from spikeflow.figures.scales import label_evenly

_MEASURES = {
    "kept": "share of synapses kept",
    "reachable_share": "share of pairs reachable",
    "average_path_length": "average path length",
    "clustering": "clustering",
    "moves": "transfers per neuron",
    "charged_share": "share of neurons charged",
}


def overview(runs: pd.DataFrame) -> Figure:
    """If no number varies, x is the number of neurons. Values that have no place on a number line,
    such as β = ∞, are spaced evenly instead."""
    table = runs.assign(
        kept=runs.flow_synapses / runs.synapses,
        moves=runs.transfers / runs.neurons,
        charged_share=runs.charged / runs.neurons,
    )
    numeric = [axis for axis in varying_axes(runs) if AXIS[axis].kind.number]
    if not numeric:
        panels = _panels(against_size("", "", *size_scale(runs)))
        return plot(table, runs, panels, Style(beside=True))
    # Of axes with as many values, the first is chosen, but α is better as a colour.
    axis = max(numeric, key=lambda name: (runs[name].nunique(), name != "alpha"))
    x = as_numbers(runs[axis])
    values = np.unique(x.dropna())
    wide = values[-1] > 20 * np.abs(values[values != 0]).min(initial=np.inf)
    evenly = np.isinf(values[-1]) or (wide and values[0] <= 0)
    table["x"] = x.rank(method="dense") - 1 if evenly else x
    log = "x" if wide and not evenly else ""
    panels = _panels(Panel("x", "", axis_label(axis), "", log, levels=True))
    figure = plot(table, runs, panels, Style(along=axis, beside=True))
    if evenly:
        labels = [spelled(value) for value in ordered_values(runs, axis)]
        for axes in figure.axes:
            label_evenly(axes, labels[::-1] if axis == "alpha" else labels)
    return figure


def _panels(blank: Panel) -> list[Panel]:
    return [
        replace(blank, y=y, y_label=label, exact="paths_exact" if "path" in y else None)
        for y, label in _MEASURES.items()
    ]
