"""The user's graphs beside the model's."""

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.basics.parameters import AXES
from spikeflow.figures.panels import Panel, plot


def comparison_figure(table: pd.DataFrame) -> Figure:
    """Every set of panels repeats the user's graphs, so that each model has them beside it."""
    model, empirical = table[table.kind == "model"], table[table.kind == "empirical"]
    shared = [axis.name for axis in AXES if axis.name not in ("radius", "alpha", "threshold")]
    empirical = empirical.assign(network=empirical.network + " (measured)").drop(columns=shared)
    repeated = empirical.merge(model[shared].drop_duplicates(), how="cross")
    table = pd.concat([model.sort_values("alpha", ascending=False, kind="stable"), repeated])
    table = table.assign(mean_degree=2 * table.edges / table.neurons)
    panels = [
        Panel("neurons", "mean_degree", "neurons", "mean degree", "xy", by="radius"),
        Panel(
            "neurons",
            "average_path_length",
            "neurons",
            "average path length",
            "x",
            by="radius",
            exact="paths_exact",
        ),
        Panel("neurons", "clustering", "neurons", "clustering", "x", by="radius"),
    ]
    return plot(
        table, panels, colour=["alpha", "threshold"], along=["radius"], label=_model_note, stated=[]
    )


def _model_note(rows: pd.DataFrame) -> str:
    return "(model)" if (rows.kind == "model").all() else ""
