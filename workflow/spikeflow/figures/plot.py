"""Draw a table so that every parameter that varies gets its own colour or its own panels."""

from collections.abc import Callable, Sequence

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.basics.parameters import GRAPH
from spikeflow.figures.abscissa import with_alternatives
from spikeflow.figures.grid import grid_of, panel_width
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Layout, Style, lay_out
from spikeflow.figures.lettering import write
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import AXIS, symbol
from spikeflow.figures.scales import room_for_names, set_scales
from spikeflow.figures.series import draw_series
from spikeflow.figures.style import INK, Look

MOST_PANELS = 32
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
    table, panels, style = with_alternatives(table, panels, style)
    layout = lay_out(table, runs, style, max(MOST_PANELS // len(panels), 1), whole)
    return draw_layout(layout, panels, notes)


def draw_layout(
    layout: Layout,
    panels: Sequence[Panel],
    notes: Sequence[str] = (),
    extra: Callable[[Axes, Panel, Key], None] | None = None,
) -> Figure:
    """`extra` draws in every panel what is not in the layout."""
    taller = max(room_for_names(panel.ticks) for panel in panels)
    figure, grid = grid_of(len(layout.facets), len(panels), taller=taller)
    key = Key(_legend(layout, panels), notes=[*notes, *layout.notes])
    for (title, rows), row_of_axes in zip(layout.facets, grid, strict=True):
        for panel, axes in zip(panels, row_of_axes, strict=True):
            _draw_panel(axes, rows.query(panel.where) if panel.where else rows, panel, layout, key)
            if extra:
                extra(axes, panel, key)
            write(axes.set_title(""), title, panel_width(axes))
            if len(panels) > 1:
                set_scales([axes], panel, key)
    if len(panels) == 1:
        set_scales(list(grid[:, 0]), panels[0], key)
    if layout.title:
        write(figure.suptitle(""), layout.title, figure.get_figwidth())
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
