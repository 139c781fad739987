"""Measures over two parameters, as colours in a grid of cells."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.collections import QuadMesh
from matplotlib.colors import BoundaryNorm, LogNorm, Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spikeflow.figures.abscissa import places_of
from spikeflow.figures.grid import grid_of, panel_width
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Layout
from spikeflow.figures.lettering import write
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import axis_label, spelled
from spikeflow.figures.replicates import middles
from spikeflow.figures.scales import label_places, log_ticks
from spikeflow.figures.series import MARKS
from spikeflow.figures.style import Look

_NO_VALUE = "0.85"
_COLOURS = colormaps["viridis"].with_extremes(bad=_NO_VALUE)
_BLANK: Look = {"color": _NO_VALUE, "marker": "s", "markersize": 8, "linestyle": ""}
_MARKS = MARKS | {"bounded": ("lower bound", MARKS["estimated"][1] | {"marker": "^"})}
_CELL = ["row", "column"]
_MOST_VECTOR_CELLS, _MOST_STEPS, _MOST_LABELLED = 2500, 12, 7
_WIDE = 4  # colours are logarithmic if values span this ratio, and most are in the lowest such part
_BAR_INCHES, _PANEL_POINTS = 0.3, 110


@dataclass(frozen=True)
class Plane:
    """Two parameters, with the labels of their cells. Every value gets an equal cell, since no
    scale suits values that are uneven, or include both 0 and ∞."""

    x: str
    y: str
    columns: tuple[str, ...]
    rows: tuple[str, ...]


def on_plane(table: pd.DataFrame, x: str, y: str) -> tuple[pd.DataFrame, Plane]:
    """Add each graph's `row` and `column`. A cell has no room for a bar, so a diameter that is
    only bounded becomes its lower bound."""
    if "diameter_lower" in table:
        table = table.assign(diameter=table.diameter.fillna(table.diameter_lower))
    (column, columns), (row, rows) = places_of(table[x]), places_of(table[y])
    return table.assign(row=row.astype(int), column=column.astype(int)), Plane(x, y, columns, rows)


def colour_scales(layout: Layout, measures: Sequence[Panel]) -> list[Normalize]:
    """One for each measure, over all facets, so that they can be compared."""
    return [
        _scale(
            pd.concat(middles(rows.groupby(_CELL), measure) for _, rows in layout.facets), measure
        )
        for measure in measures
    ]


def heat_maps(
    layout: Layout,
    plane: Plane,
    measures: Sequence[Panel],
    scales: Sequence[Normalize],
    notes: Sequence[str] = (),
) -> Figure:
    """A map of each measure in each facet."""
    is_alone = len(measures) == 1
    figure, grid = grid_of(len(layout.facets), len(measures), _BAR_INCHES)
    key = Key(notes=[*notes, *layout.notes, "Each value of a parameter has an equal cell."])
    for (title, rows), row_of_axes in zip(layout.facets, grid, strict=True):
        for measure, scale, axes in zip(measures, scales, row_of_axes, strict=True):
            _draw_map(axes, rows, plane, measure, scale, key)
            heading = [title] if is_alone else [measure.y_label, title]
            write(axes.set_title(""), "; ".join(filter(None, heading)), panel_width(axes))
            if not is_alone:
                _add_bar(figure, [axes], measure, "")
    logarithmic = [
        m.y_label for m, s in zip(measures, scales, strict=True) if isinstance(s, LogNorm)
    ]
    if logarithmic:
        key.notes.append(f"Colours are logarithmic for {', '.join(logarithmic)}.")
    if is_alone:
        _add_bar(figure, list(grid[:, 0]), measures[0], measures[0].y_label)
    if layout.title:
        write(figure.suptitle(""), layout.title, figure.get_figwidth())
    key.add_to(figure)
    return figure


def _scale(values: pd.Series, measure: Panel) -> Normalize:
    low, high = values.min(), values.max()
    if pd.isna(low):
        return Normalize(0, 1)
    if low == high:
        margin = abs(low) / 2 or 1
        return BoundaryNorm([low - margin, high + margin], _COLOURS.N)
    if "y" in measure.whole and high - low < _MOST_STEPS:
        return BoundaryNorm(np.arange(low - 0.5, high + 1), _COLOURS.N)
    # Shares stay linear, so that a transition is not stretched.
    is_skewed = high > _WIDE * low > 0 and values.median() - low < (high - low) / _WIDE
    return LogNorm(low, high) if is_skewed and "share" not in measure.y else Normalize(low, high)


def _draw_map(
    axes: Axes, rows: pd.DataFrame, plane: Plane, measure: Panel, scale: Normalize, key: Key
) -> None:
    rows = rows.assign(estimated=rows[measure.exact].eq(False) if measure.exact else False)
    rows["bounded"] = measure.y == "diameter" and rows.diameter_lower < rows.diameter_upper
    cells = rows.groupby(_CELL)
    middle = middles(cells, measure)
    values = np.full((len(plane.rows), len(plane.columns)), np.nan)
    values[tuple(middle.index.get_level_values(name) for name in _CELL)] = middle.to_numpy()
    axes.grid(False)
    mesh = axes.pcolormesh(
        np.arange(len(plane.columns) + 1) - 0.5,
        np.arange(len(plane.rows) + 1) - 0.5,
        values,
        cmap=_COLOURS,
        norm=scale,
        rasterized=values.size > _MOST_VECTOR_CELLS,
    )
    axes.set(xlabel=axis_label(plane.x), ylabel=axis_label(plane.y))
    _label_cells(axes.xaxis, plane.columns)
    _label_cells(axes.yaxis, plane.rows)
    if np.isnan(values).any():
        key.marks["no value"] = _BLANK
    key.undefined(measure.y_label, rows.graph_id[rows[measure.y].isna()])
    if (counts := cells.size()).max() > 1:
        key.averaged(
            "Diameters are medians" if measure.y == "diameter" else "Cells are means", counts
        )
    else:
        key.notes.append("A cell is one graph.")
    if rows.grouped.any():
        key.notes.append("The graphs of a group count as its replicates.")
    _mark(axes, cells[list(_MARKS)].any(), values, mesh, key)


def _label_cells(axis: Axis, labels: tuple[str, ...]) -> None:
    """Many log-spaced values are marked at powers of ten, and any others by their own labels."""
    values = pd.to_numeric(pd.Series(labels), errors="coerce").to_numpy(float)
    if len(values) > _MOST_LABELLED and (values > 0).all():
        logs = np.log10(values)
        steps, powers = np.diff(logs), np.arange(np.ceil(logs[0]), np.floor(logs[-1]) + 1)
        if steps.max() < 1.5 * steps.min() and 2 <= len(powers) <= _MOST_LABELLED:
            places = np.interp(powers, logs, range(len(logs)))
            axis.set_ticks(places, [spelled(10.0**power) for power in powers])
            return
    label_places(axis, labels, _MOST_LABELLED)


def _mark(axes: Axes, flags: pd.DataFrame, values: np.ndarray, mesh: QuadMesh, key: Key) -> None:
    """In white on dark cells, and in black on the others."""
    size = min(0.55 * _PANEL_POINTS / max(values.shape), 6)
    for flag, (label, look) in _MARKS.items():
        if not flags[flag].any():
            continue
        row, column = flags.index[flags[flag]].to_frame().to_numpy().T
        key.marks[label] = look
        shades = mesh.to_rgba(np.ma.masked_invalid(values[row, column]))
        is_dark = shades[:, :3] @ (0.3, 0.6, 0.1) < 0.45
        for chosen, colour in ((is_dark, "white"), (~is_dark, "black")):
            mark: Look = look | {"color": colour, "markersize": size, "markeredgewidth": size / 9}
            axes.plot(column[chosen], row[chosen], rasterized=len(row) > _MOST_VECTOR_CELLS, **mark)


def _add_bar(figure: Figure, sharing: list[Axes], measure: Panel, label: str) -> None:
    meshes = [axes.collections[0] for axes in sharing]
    if not any(np.ma.count(mesh.get_array()) for mesh in meshes):  # type: ignore[arg-type]
        return
    bar = figure.colorbar(meshes[0], ax=sharing, pad=0.02, aspect=22)
    write(bar.ax.yaxis.label, label, 3)
    bar.outline.set_visible(False)
    if isinstance(bar.norm, BoundaryNorm):
        centres = (bar.norm.boundaries[1:] + bar.norm.boundaries[:-1]) / 2
        bar.set_ticks(list(centres), labels=[f"{centre:.4g}" for centre in centres])
        bar.minorticks_off()
    elif isinstance(bar.norm, LogNorm):
        log_ticks(bar.ax.yaxis)
    else:
        bar.locator = MaxNLocator(5, integer="y" in measure.whole, steps=[1, 2, 5, 10])
