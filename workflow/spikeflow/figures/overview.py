"""The main measures against the parameter that a sweep varies most."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from spikeflow.basics.parameters import AXES
from spikeflow.figures.panels import SYMBOLS, Panel, plot

# Of axes with as many values, the first is chosen.
_NUMERIC = [a.name for a in sorted(AXES, key=lambda a: a.name == "alpha") if a.kind.number]
_MEASURES = {
    "kept": "share of synapses kept",
    "reachable_share": "share of pairs reachable",
    "average_path_length": "average path length",
    "clustering": "clustering",
    "moves": "transfers per neuron",
    "charged_share": "share of neurons charged",
}


def overview(runs: pd.DataFrame) -> Figure:
    """Values that have no place on a number line, such as β = ∞, are spaced evenly instead."""
    axis = max(_NUMERIC, key=lambda name: runs[name].nunique())
    runs = runs.dropna(subset=axis).sort_values("alpha", ascending=False, kind="stable")
    x = pd.to_numeric(runs[axis].replace("frozen", "inf")).astype(float)
    values = np.unique(x)
    wide = values[-1] > 20 * np.abs(values[values != 0]).min(initial=np.inf)
    evenly = np.isinf(values[-1]) or (wide and values[0] <= 0)
    table = runs.assign(
        x=np.searchsorted(values, x) if evenly else x,
        kept=runs.flow_synapses / runs.synapses,
        moves=runs.transfers / runs.neurons,
        charged_share=runs.charged / runs.neurons,
    )
    name = f"{axis} {SYMBOLS.get(axis, '')}".strip()
    panels = [
        Panel(
            "x",
            y,
            name,
            label,
            "x" if wide and not evenly else "",
            exact="paths_exact" if "path" in y else None,
        )
        for y, label in _MEASURES.items()
    ]
    figure = plot(table, panels, along=[axis])
    if evenly:
        endless = "frozen" if axis == "iterations" else "∞"
        for axes in figure.axes:
            axes.set_xticks(
                range(len(values)), [f"{value:g}".replace("inf", endless) for value in values]
            )
    return figure
