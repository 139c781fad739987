"""The distribution of betweenness over nodes, and betweenness against degree."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.figures.graphs import GRAPH_KEY, numbered
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel
from spikeflow.figures.plot import plot
from spikeflow.figures.series import draw_dots
from spikeflow.figures.style import Look

_MOST_DOTS = 20_000  # of a series


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str
) -> Figure:
    """Both on logarithmic axes, which leave out the nodes that no shortest path passes through."""
    graph = numbered(table, GRAPH_KEY)
    values = table.betweenness.groupby(graph)
    rows = table.assign(tail=values.rank(method="max", ascending=False) / values.transform("size"))
    is_between = table.betweenness > 0
    # A graph with no such node keeps a row, so that the key can name it.
    is_placeholder = ~is_between.groupby(graph).transform("any") & (values.cumcount() == 0)
    rows.loc[is_placeholder, ["betweenness", "tail"]] = np.nan
    panels = [
        Panel(
            "betweenness",
            "tail",
            "betweenness",
            "share of nodes at or above",
            "xy",
            exact="exact",
            fill="tail",
        ),
        Panel("degree", "betweenness", "degree", "betweenness", "xy", draw=_draw_nodes),
    ]
    notes = [note]
    if not is_between.all():
        notes.append("Nodes of betweenness 0 count in the shares, but are not drawn.")
    if not table.exact.all():
        notes.append("Sampling error makes an estimated distribution wider than the true one.")
    return plot(
        rows[is_between | is_placeholder], runs, panels, Style(["threshold", "keep"]), notes
    )


def _draw_nodes(axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    nodes = series.dropna(subset="betweenness")
    key.notes.append("Against degree, a dot is one node of one graph.")
    if len(nodes) > _MOST_DOTS:
        nodes = nodes.sample(_MOST_DOTS, random_state=0)
        key.notes.append(f"A series shows at most {_MOST_DOTS:,} nodes, chosen at random.")
    draw_dots(axes, nodes.degree, nodes.betweenness, {"color": look["color"]})
