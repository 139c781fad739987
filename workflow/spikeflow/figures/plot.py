"""Draw a table so that every parameter that varies gets its own colour or its own panels."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.basics.parameters import GRAPH
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Layout, Style, lay_out
from spikeflow.figures.lettering import write
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import AXIS, symbol
from spikeflow.figures.scales import set_scales
from spikeflow.figures.series import draw_series
from spikeflow.figures.style import INK, Look

MOST_PANELS, _MOST_FACETS = 32, 12
_SPLITS: list[Look] = [
    {"linestyle": "-", "marker": "o"},
    {"linestyle": "--", "marker": "^"},
    {"linestyle": ":", "marker": "s"},
]


def plot(
    table: pd.DataFrame,
    runs: pd.DataFrame,
    panels: Sequence[Panel],
    style: Style,
    notes: Sequence[str] = (),
    whole: pd.DataFrame | None = None,
) -> Figure:
    """Draw the panels for each facet. `runs` gives the colours and the marks; `whole` is what
    `table` was chosen from."""
    layout = lay_out(table, runs, style, min(MOST_PANELS // len(panels), _MOST_FACETS), whole)
    figure, grid = _grid(len(layout.facets), len(panels))
    key = Key(_legend(layout, panels), notes=[*notes, *layout.notes])
    title_width = figure.get_figwidth() / grid[0, 0].get_gridspec().ncols - 0.7
    for (title, rows), row_of_axes in zip(layout.facets, grid, strict=True):
        for panel, axes in zip(panels, row_of_axes, strict=True):
            _draw_panel(axes, rows.query(panel.where) if panel.where else rows, panel, layout, key)
            write(axes.set_title(""), title, title_width)
            if len(panels) > 1:
                set_scales([axes], panel, key)
    if len(panels) == 1:
        set_scales(list(grid[:, 0]), panels[0], key)
    if layout.title:
        figure.suptitle(layout.title)
    key.add_to(figure)
    return figure


def _legend(layout: Layout, panels: Sequence[Panel]) -> dict[str, Look]:
    """A series with nothing to draw says so, lest it be sought behind the others."""
    columns = ["diameter_lower" if panel.y == "diameter" else panel.y for panel in panels]
    drawn = set()
    for _, rows in layout.facets:
        drawn.update(rows.series_id[rows[columns].notna().any(axis=1)].unique())
    unmarked = {"marker": ""} if panels[0].split else {}  # markers then stand for the categories
    return {
        label if series in drawn else f"{label}: no values": layout.looks[series] | unmarked
        for series, label in layout.labels.items()
        if label
    }


def _draw_panel(axes: Axes, rows: pd.DataFrame, panel: Panel, layout: Layout, key: Key) -> None:
    looks, axis = layout.looks, layout.colour_axis
    if panel.of_run and axis and AXIS[axis].level == GRAPH and len(rows):
        # Its series would lie on top of each other, and seem to be the last one alone.
        rows = rows[rows.series_id == rows.series_id.mode()[0]]
        looks = {series: {"color": INK, "marker": "o"} for series in looks}
        key.notes.append(f"What is the same at every {symbol(axis)} is drawn once, in grey.")
    for split, part in _parts(rows, panel, key):
        for series, look in looks.items():
            if len(own := part[part.series_id == series]):
                if panel.draw:
                    panel.draw(axes, own, look | split, key)
                else:
                    draw_series(axes, own, panel, look | split, key)
                if panel.overlay:
                    panel.overlay(axes, own, look | split, key)
    if panel.reference is not None and rows[panel.y].notna().any():
        axes.axhline(panel.reference, color="0.6", linewidth=0.7, zorder=1)


def _parts(rows: pd.DataFrame, panel: Panel, key: Key) -> list[tuple[Look, pd.DataFrame]]:
    """The rows at each category of `split`, which dashes and markers tell apart."""
    if not panel.split:
        return [({}, rows)]
    parts = []
    for name, split in zip(rows[panel.split].cat.categories, _SPLITS, strict=False):
        if len(part := rows[rows[panel.split] == name]):
            key.marks[name] = {"color": INK} | split
            parts.append((split, part))
    return parts


def _grid(facets: int, panels: int) -> tuple[Figure, np.ndarray]:
    """The figure, and its axes as [facet, panel]."""
    count = facets * panels
    if panels == 1:
        columns = facets if facets <= 3 else 2 if facets == 4 else 3
    else:
        columns = panels if panels <= 3 else panels // 2
        columns *= 2 if panels == 2 and facets > 4 else 1
    rows = math.ceil(count / columns)
    width, height = (4.8, 3.2) if count == 1 else (3.5, 2.6) if columns <= 2 else (2.6, 2.2)
    figure = Figure(figsize=(width * columns, height * rows))
    shared = panels == 1
    axes = figure.subplots(rows, columns, squeeze=False, sharex=shared, sharey=shared).ravel()
    for spare in axes[count:]:
        spare.remove()
    for each in axes[:count]:  # any of them may end a column
        each.tick_params(labelbottom=True)
    return figure, axes[:count].reshape(facets, panels)
