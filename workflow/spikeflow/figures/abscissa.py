"""Put a parameter, or the networks' names, along the x axis of some panels."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from spikeflow.figures.graphs import numbered
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import NAME, Panel
from spikeflow.figures.parameters import (
    AXIS,
    alternatives,
    as_numbers,
    axis_label,
    describe,
    swept_alternatives,
    tick_labels,
)

Placed = tuple[pd.DataFrame, list[Panel]]


def places_of(column: pd.Series) -> tuple[pd.Series, tuple[str, ...]]:
    """Each value's rank from 0 among those of a numeric parameter, and the label of each rank."""
    places = as_numbers(column).rank(method="dense") - 1
    values = column.groupby(places).first()
    return places, tuple(tick_labels(values.tolist()))


def along_parameter(table: pd.DataFrame, panels: Sequence[Panel], axes: list[str]) -> Placed:
    """Every panel against each of some alternatives. Values that have no place on a number line,
    such as β = ∞, are spaced evenly instead."""
    placed = []
    for axis in axes:
        x = as_numbers(table[axis])
        sizes = np.abs(x[x != 0].dropna())
        is_wide = sizes.max() > 20 * sizes.min()
        log, ticks = "x" * bool(is_wide), tuple[str, ...]()
        if np.isinf(x.max()) or (is_wide and x.min() <= 0):
            log, (x, ticks) = "", places_of(table[axis])
        table = table.assign(**{f"along_{axis}": x})
        whole = "x" * (AXIS[axis].kind.number is int and not log)
        placed += [
            replace(
                _only_with(panel, axis, axes),
                x=f"along_{axis}",
                log=log + panel.log,
                whole=whole + panel.whole,
                ticks=ticks,
                levels=True,
            )
            for panel in panels
        ]
    return table, placed


def along_names(table: pd.DataFrame, panels: Sequence[Panel], axes: Sequence[str] = ()) -> Placed:
    """A place for each network, and for each combination of these parameters."""
    columns = ["network", *(axis for axis in axes if axis != "law")]  # α or λ says which law
    firsts = table[columns].drop_duplicates().to_dict("records")
    names = tuple(describe(first, columns) or "model" for first in firsts)
    placed = [
        replace(panel, x=NAME, x_label="", log=panel.log.strip("x"), ticks=names, joined=False)
        for panel in panels
    ]
    return table.assign(**{NAME: numbered(table, columns)}), placed


def with_alternatives(
    table: pd.DataFrame, panels: Sequence[Panel], style: Style
) -> tuple[pd.DataFrame, list[Panel], Style]:
    """A panel against θ is against `keep` where that is set, and against the graphs' names if none
    has either. So too for the other alternatives."""
    placed = []
    for panel in panels:
        if not (panel.levels and len(alternatives(panel.x)) > 1 and len(table)):
            placed.append(panel)
        elif axes := swept_alternatives(table, panel.x):
            placed += [replace(_only_with(panel, axis, axes), x=axis) for axis in axes]
            if panel.x in style.within_panel:
                others = [axis for axis in style.within_panel if axis != panel.x]
                style = replace(style, along=tuple(dict.fromkeys([*others, *axes])))
        else:
            table, named = along_names(table, [panel])
            placed += named
    return table, placed, style


def _only_with(panel: Panel, axis: str, axes: list[str]) -> Panel:
    """The panel for one axis, without the graphs that another's panel has."""
    conditions = [f"({panel.where})"] if panel.where else []
    conditions += [f"{other}.isna()" for other in axes if other != axis]
    return replace(panel, x_label=axis_label(axis), where=" and ".join(conditions) or None)
