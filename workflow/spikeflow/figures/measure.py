"""The figure of a user's own measure, whose columns can be anything."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from pandas.api.types import infer_dtype

from spikeflow.figures.following import follow
from spikeflow.figures.graphs import GRAPH_KEY
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel, measure
from spikeflow.figures.plot import plot
from spikeflow.figures.series import draw_dots, draw_marks
from spikeflow.figures.style import Look
from spikeflow.storage.schemas import POINT

MOST_COLUMNS = 9
_NUMBERS = ("integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty")
_WIDE = 1000  # a ratio of values, beyond which an axis is logarithmic


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str
) -> Figure:
    """One row for each graph follows the sweep. Several are curves against the first column."""
    own = [name for name in table.columns if name not in POINT.names]
    x = own.pop(0) if own and table.duplicated(GRAPH_KEY).any() else None
    numeric = [name for name in own if _is_numeric(table[name])]
    notes = [note]
    if len(numeric) > MOST_COLUMNS:
        shown = f"the first {MOST_COLUMNS} of {len(numeric):,} numeric columns"
        notes.append(f"Shown: {shown}. The table has the rest.")
    if not numeric:
        notes.append("The measure has no column of numbers to draw.")
    # Users' names could be those of columns that drawing adds, or treats in a special way.
    labels = {f"y{place}": name for place, name in enumerate(numeric[:MOST_COLUMNS])}
    rows = table[POINT.names].assign(**{y: _finite(table[name]) for y, name in labels.items()})
    if not labels:
        return plot(rows[:0].assign(y=0.0), runs, [Panel("y", "y", "", "")], Style(), notes)
    panels = [measure(y, name, log="y" * _is_wide(rows[y])) for y, name in labels.items()]
    if x is None:
        return follow(rows, runs, panels, notes)
    rows, panels = _against(table[x], rows, panels)
    return plot(rows, runs, panels, Style((), most_facets=6), notes)


def _against(
    x: pd.Series, rows: pd.DataFrame, panels: list[Panel]
) -> tuple[pd.DataFrame, list[Panel]]:
    """Text keeps the order in which it came."""
    ticks: tuple[str, ...] = ()
    if _is_numeric(x):
        rows = rows.assign(x=_finite(x))
    else:
        places, names = pd.factorize(x.map(str, na_action="ignore"))
        rows, ticks = rows.assign(x=np.where(places < 0, np.nan, places)), tuple(names)
    log = "x" * (not ticks and _is_wide(rows.x))
    whole = "x" * bool((rows.x.dropna() % 1 == 0).all())
    placed = [
        replace(
            p, x="x", x_label=x.name, log=log + p.log, whole=whole, ticks=ticks, joined=not ticks
        )
        for p in panels
    ]
    if _is_scatter(rows):
        placed = [replace(panel, draw=partial(_draw_rows, panel)) for panel in placed]
    return rows, placed


def _is_scatter(rows: pd.DataFrame) -> bool:
    """A mean over replicates needs one y at each x, and values of x that they share."""
    placed = rows.dropna(subset="x")
    if placed.duplicated([*GRAPH_KEY, "x"]).any():
        return True
    simulated = placed.dropna(subset="replicate")
    point = [name for name in GRAPH_KEY if name != "replicate"]
    return simulated.replicate.nunique() > 1 and simulated.duplicated([*point, "x"]).mean() < 0.1


def _draw_rows(panel: Panel, axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    known = series.dropna(subset=["x", panel.y])
    key.undefined(panel.y_label, series.graph_id.drop(known.index))
    draw_dots(axes, known.x, known[panel.y], look, size=3.5)
    draw_marks(axes, known, known.x, known[panel.y], key, curve=True)
    key.notes.append("A dot is one row of the table, and nothing is averaged.")


def _is_numeric(column: pd.Series) -> bool:
    return infer_dtype(column.dropna()) in _NUMBERS


def _finite(column: pd.Series) -> pd.Series:
    numbers = pd.to_numeric(column).astype(float)
    return numbers.where(np.isfinite(numbers))


def _is_wide(numbers: pd.Series) -> bool:
    return bool(numbers.max() > _WIDE * numbers.min() > 0)
