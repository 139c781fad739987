"""The figures that every sweep gets."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.overview import overview
from spikeflow.figures.paths import (
    average_path_length,
    diameter,
    distributions,
    semi_log_distribution,
)
from spikeflow.figures.subgraph import subgraph


def sweep_figures(
    runs: pd.DataFrame, lengths: pd.DataFrame, results: Path
) -> Iterator[tuple[str, Figure]]:
    """The stems and figures of Figs. 1 to 5 and the overview, drawn one at a time."""
    yield "fig1_subgraph", subgraph(runs, results)
    yield "fig2_path_lengths", distributions(lengths, runs)
    yield "fig3_path_lengths_log", semi_log_distribution(lengths, runs)
    yield "fig4_average_path_length", average_path_length(runs)
    yield "fig5_diameter", diameter(runs)
    for number, page in enumerate(overview(runs), 1):
        yield "overview" if number == 1 else f"overview_{number}", page
