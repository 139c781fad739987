"""The user's graphs beside the model's."""

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.layout import Style
from spikeflow.figures.panel import against_size
from spikeflow.figures.plot import plot


def comparison_figure(table: pd.DataFrame, runs: pd.DataFrame) -> Figure:
    """Every set of panels repeats the user's graphs, so that each model has them beside it."""
    panels = [
        against_size("mean_degree", "mean degree", "xy"),
        against_size("average_path_length", "average path length", "x", exact="paths_exact"),
        against_size("clustering", "clustering", "x"),
    ]
    table = table.assign(mean_degree=2 * table.edges / table.neurons)
    return plot(table, runs, panels, Style(along="radius", beside=True, stated=()))
