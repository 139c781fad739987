"""Draw a table so that every parameter that varies gets its own colour or its own panel.

Only replicates of one point are ever averaged. They get a band.
"""

import math
from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from spikeflow.basics.parameters import AXES
from spikeflow.basics.values import spell
from spikeflow.figures.series import Look, Panel, draw_panel
from spikeflow.figures.style import MARKERS, palette, plain
from spikeflow.storage.schemas import AXIS_COLUMNS, POINT

SYMBOLS = {axis.name: axis.symbol for axis in AXES if axis.symbol}


def varying_axes(table: pd.DataFrame) -> list[str]:
    """The parameters that take more than one value. A user's network is always named."""
    names = [name for name in AXIS_COLUMNS.names if name in table]
    return [name for name in names if table[name].nunique() > (0 if name == "network" else 1)]


def describe(row: pd.Series, axes: Sequence[str]) -> str:
    """The row's values of these parameters."""
    parts = (
        plain(row[axis])
        if axis in ("network", "geometry")
        else f"{SYMBOLS.get(axis, axis)} = {spell(row[axis]).replace('-', '−').replace('inf', '∞')}"
        for axis in axes
        if not pd.isna(row[axis])
    )
    return ", ".join(parts)


def plot(
    table: pd.DataFrame,
    panels: Sequence[Panel],
    colour: Sequence[str] = ("radius", "alpha"),
    along: Sequence[str] = (),
    stated: Sequence[str] = ("radius", "alpha"),
    label: Callable[[pd.DataFrame], str] | None = None,
) -> Figure:
    """Draw the panels. Parameters in `along` change along x; of the rest, those in `colour` get
    colours, and each combination of the others gets panels of its own. `stated` ones are named in
    the title even if they do not vary. `label` adds to the legend entry of a colour."""
    varying = [axis for axis in varying_axes(table) if axis not in along]
    coloured = [axis for axis in varying if axis in colour or axis == "network"]
    if colour and not coloured and len(varying) == 1:  # one plot is easier to read than several
        coloured = varying
    faceted = [axis for axis in varying if axis not in coloured]
    table = table.assign(_colour=_names(table, coloured), _facet=_names(table, faceted))
    colours, facets = list(table._colour.unique()), list(table._facet.unique()) or [""]
    looks = {
        name: {"color": shade, "marker": MARKERS[index % len(MARKERS)]}
        for index, (name, shade) in enumerate(zip(colours, palette(len(colours)), strict=True))
    }
    figure, grid = _grid(len(facets), len(panels))
    legend: dict[str, Look] = {}
    for name, rows in table.groupby("_colour", sort=False):
        if text := " ".join(filter(None, [name, label and label(rows)])):
            legend[text if name else text.strip("()")] = looks[name]
    for facet, row_of_axes in zip(facets, grid, strict=True):
        for panel, axes in zip(panels, row_of_axes, strict=True):
            rows = table[table._facet == facet]
            legend |= draw_panel(
                axes, rows.query(panel.where) if panel.where else rows, panel, looks
            )
            axes.set_title(facet)
    constant = [axis for axis in stated if axis not in (*varying, *along)]
    if len(table) and (title := describe(table.iloc[0], constant)):
        figure.suptitle(title)
    add_legend(figure, legend)
    return figure


def add_legend(figure: Figure, entries: dict[str, Look]) -> None:
    """One legend below all panels, in as many columns as fit."""
    if entries:
        width, height = figure.get_size_inches()
        fitting = max(int(width / (0.6 + 0.066 * max(map(len, entries)))), 1)
        rows = math.ceil(len(entries) / fitting)
        figure.set_size_inches(width, height + 0.17 * rows)
        handles = [Line2D([], [], **look) for look in entries.values()]
        figure.legend(
            handles, list(entries), loc="outside lower center", ncols=math.ceil(len(entries) / rows)
        )


def _names(table: pd.DataFrame, axes: list[str]) -> list[str]:
    """Each row's description, worked out once for each distinct row."""
    if not axes:
        return [""] * len(table)
    group = table.groupby(axes, dropna=False, sort=False).ngroup().to_numpy()
    names = [describe(table.iloc[first], axes) for first in np.unique(group, return_index=True)[1]]
    return [names[index] for index in group]


def _grid(facets: int, panels: int) -> tuple[Figure, np.ndarray]:
    """The figure, and its axes as [facet, panel]."""
    count = facets * panels
    if panels == 1:
        columns = min(facets, max(2, math.ceil(math.sqrt(facets))))
    else:
        columns = panels if facets > 1 or panels <= 3 else 2 if panels == 4 else 3
    rows = math.ceil(count / columns)
    width, height = (4.8, 3.2) if count == 1 else (3.5, 2.6) if columns <= 2 else (2.6, 2.2)
    figure = Figure(figsize=(width * columns, height * rows))
    axes = figure.subplots(
        rows, columns, squeeze=False, sharex=panels == 1, sharey=panels == 1
    ).ravel()
    for spare in axes[count:]:
        spare.remove()
    return figure, axes[:count].reshape(facets, panels)


def with_tail_share(table: pd.DataFrame, share: str, *within: str) -> pd.DataFrame:
    """Add `tail`: the share at each row's value or above, for rows in ascending order."""
    return table.assign(
        tail=table[::-1].groupby([*POINT.names, *within], dropna=False)[share].cumsum()
    )
