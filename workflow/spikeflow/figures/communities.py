"""The figure of `communities`: modularity against chance, their sizes, and the nodes' roles."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.figures.graphs import GRAPH_KEY, numbered
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel
from spikeflow.figures.plot import plot
from spikeflow.figures.rich_club import nulls_note
from spikeflow.figures.series import draw_dots, draw_marks
from spikeflow.figures.style import INK, Look

_NULL: Look = {"linestyle": "", "marker": "_", "markersize": 8, "markeredgewidth": 0.9}
_MOST_RANKS = 100


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str = ""
) -> Figure:
    """Modularity falls with mean degree, in the nulls too, so it is drawn against that."""
    graph = numbered(table, GRAPH_KEY)
    of_community = table.groupby([graph, table.community]).node
    rows = table.assign(
        mean_degree=table.groupby(graph).degree.transform("mean"),
        size_rank=table.community + 1,
        share=of_community.transform("size") / np.bincount(graph)[graph],
        is_first=table.node == 0,
        is_sized=(of_community.cumcount() == 0) & (table.community < _MOST_RANKS),
    )
    panels = [
        Panel(
            "mean_degree",
            "modularity",
            "mean degree",
            "modularity",
            "x",
            where="is_first",
            reference=0,
            draw=_draw_modularity,
        ),
        Panel(
            "size_rank",
            "share",
            "community, by size",
            "share of nodes",
            log="y",
            whole="x",
            where="is_sized and degree > 0",
            fill="zero",
        ),
        Panel(
            "participation",
            "within_module_z",
            "participation coefficient",
            "within-module degree z",
            draw=_draw_roles,
        ),
    ]
    notes = [note, nulls_note(table.nulls)]
    if (rows.degree == 0).any():
        notes.append("Isolated nodes are not drawn.")
    if ((rows.community >= _MOST_RANKS) & (rows.degree > 0)).any():
        notes.append(f"Sizes are of the {_MOST_RANKS} largest communities.")
    return plot(rows, runs, panels, Style(["threshold", "keep", "radius"]), notes)


def _draw_modularity(axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    key.undefined("modularity", series.graph_id[series.modularity.isna()])
    graphs = series.dropna(subset="modularity")
    x = graphs.mean_degree
    filled: Look = look | {"linestyle": ""}
    heights = [graphs.null_modularity, graphs.modularity]
    axes.vlines(x, *heights, color=look["color"], linewidth=0.5, alpha=0.3)
    axes.plot(x, graphs.modularity, **filled)
    axes.plot(x, graphs.null_modularity, **look | _NULL)
    draw_marks(axes, graphs, x, graphs.modularity, key)
    dot: Look = {"color": INK, "marker": "o", "linestyle": ""}
    key.marks |= {"modularity of one graph": dot, "mean of its nulls": dot | _NULL}
    key.notes.append("A thin line joins each graph to its nulls.")


def _draw_roles(axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    first = series[series.graph_id == series.graph_id.iloc[0]]
    draw_dots(axes, first.participation, first.within_module_z, {"color": look["color"]}, size=3)
    key.notes.append("Against participation, a dot is a node.")
    if len(first) < len(series):
        key.notes.append("Nodes are those of each colour's first graph.")
