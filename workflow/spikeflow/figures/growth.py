"""Average path length against size, on axes that tell the laws of growth apart."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator

from spikeflow.analyses.growth import (
    LAWS,
    LOGARITHM,
    POWER_LAW,
    POWER_OF_LOGARITHM,
    Sizes,
    growth_curve,
    sizes_of,
)
from spikeflow.basics.amounts import as_count
from spikeflow.figures.graphs import numbered
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Layout, Style, lay_out
from spikeflow.figures.lettering import write
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import axis_label, spelled
from spikeflow.figures.scales import label_evenly, set_scales
from spikeflow.figures.style import INK, Look
from spikeflow.storage.schemas import AXIS_COLUMNS
from spikeflow.tables.growth import Series, series_of

_MOST_FACETS = 2
_WIDTH, _ROW_HEIGHT = 9.0, 2.35  # inches
_NAMES = {LOGARITHM: "logarithm", POWER_OF_LOGARITHM: "power of the logarithm"}
_NAMES |= {POWER_LAW: "power law"}
_EXPONENTS = {POWER_OF_LOGARITHM: ("exponent Δ", 1), POWER_LAW: ("exponent c", 0)}
_THEORY: Look = {"color": "0", "marker": "_", "markersize": 13, "markeredgewidth": 1.4}
_THEORY |= {"linestyle": ""}
_LEVEL: Look = {"color": "0.6", "linewidth": 0.7, "zorder": 1}


@dataclass(frozen=True)
class _Curve:
    """One series, as it is drawn."""

    sizes: Sizes
    replicates: np.ndarray  # at each size
    fits: pd.DataFrame  # indexed by law
    look: Look


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str
) -> Figure:
    """Three rows of panels: the curves, each law's residuals, and what the fits say."""
    rows = table.assign(replicate=0, series=_series_numbers(table, series := [*series_of(runs)]))
    layout = lay_out(rows, runs, Style(stated=("alpha",)), _MOST_FACETS)
    key = Key({label: layout.looks[i] for i, label in layout.labels.items() if label})
    key.notes += [note, *layout.notes]
    height = 3 if table.misfit.notna().any() else 1
    figure = Figure(figsize=(_WIDTH, _ROW_HEIGHT * height * len(layout.facets)))
    parts = figure.subfigures(len(layout.facets), squeeze=False)[:, 0]
    drawn = []
    for (title, own), part in zip(layout.facets, parts, strict=True):
        curves = list(_curves(own, series, layout))
        grid = part.subplots(height, 3, squeeze=False)
        _draw_lengths(grid[0], curves, key)
        if height > 1:
            _draw_residuals(grid[1], curves, key)
            _draw_fits(grid[2], curves, layout.colour_axis, key)
        if title := ", ".join(filter(None, [layout.title, title])):
            write(part.suptitle(""), title, _WIDTH)
        drawn += curves
    key.notes += _notes(drawn)
    key.add_to(figure)
    return figure


def _series_numbers(table: pd.DataFrame, series: list[Series]) -> list[int]:
    """For each row of the table, its place in `series`."""
    points = [each.point for each in series] + table[AXIS_COLUMNS.names].to_dict("records")
    both = pd.DataFrame(points, columns=AXIS_COLUMNS.names)
    return list(numbered(both, AXIS_COLUMNS.names)[len(series) :])


def _curves(rows: pd.DataFrame, series: list[Series], layout: Layout) -> Iterator[_Curve]:
    for series_id, look in layout.looks.items():
        for number, fits in rows[rows.series_id == series_id].groupby("series"):
            graphs = series[number].graphs
            sizes = sizes_of(**graphs)
            replicates = np.unique(graphs["neurons"], return_counts=True)[1]
            yield _Curve(sizes, replicates, fits.set_index("growth_law"), look | {"markersize": 3})


def _draw_lengths(row: np.ndarray, curves: list[_Curve], key: Key) -> None:
    for curve in curves:
        neurons, length = curve.sizes.neurons, curve.sizes.length
        for axes in row[:2]:
            axes.plot(neurons, length, **curve.look)
        between = np.sqrt(neurons[1:] * neurons[:-1])
        row[2].plot(between, np.diff(length) / np.diff(np.log(neurons)), **curve.look)
    _finish(row[0], "average path length L", "x", key, "a logarithm is straight")
    _finish(row[1], "average path length L", "xy", key, "a pure power is straight")
    _finish(row[2], "slope dL / d ln N", "xy", key, "a logarithm is level")
    if row[1].get_ylim()[1] > 3 * row[1].get_ylim()[0] > 0:
        row[1].yaxis.set_major_locator(LogLocator(subs=(1, 2, 3, 5)))


def _draw_residuals(row: np.ndarray, curves: list[_Curve], key: Key) -> None:
    for law, axes in zip(LAWS, row, strict=True):
        for curve in curves:
            if pd.notna((fit := curve.fits.loc[law]).level):
                sizes = curve.sizes
                fitted = growth_curve(law, sizes, fit.level, fit.slope, fit.exponent)
                excess, error = 100 * (1 - fitted / sizes.length), 100 * sizes.error / sizes.length
                axes.plot(sizes.neurons, excess, **curve.look, linewidth=0.9)
                colour = curve.look["color"]
                axes.vlines(sizes.neurons, excess - error, excess + error, colour, linewidth=0.6)
        if axes.lines:
            axes.axhline(0, **_LEVEL)
    # The logarithm can be so far off that it would flatten the others.
    row[2].sharey(row[1])
    for law, axes in zip(LAWS, row, strict=True):
        _finish(axes, "L above the fit (%)", "x", key, f"residuals: {_NAMES[law]}")


def _draw_fits(row: np.ndarray, curves: list[_Curve], axis: str | None, key: Key) -> None:
    """Each series has a place along x."""
    for (law, (label, level)), axes in zip(_EXPONENTS.items(), row, strict=False):
        for place, curve in enumerate(curves):
            fit = curve.fits.loc[law]
            if pd.notna(fit.exponent):
                axes.plot(place, fit.exponent, **curve.look | {"markersize": 4.5})
                ends = [fit.exponent_low, fit.exponent_high]
                axes.plot([place, place], ends, color=curve.look["color"])
            if pd.notna(fit.predicted_exponent):
                axes.plot(place, fit.predicted_exponent, **_THEORY)
                key.marks["theory, for unlimited size"] = _THEORY
        if axes.lines:
            axes.axhline(level, **_LEVEL)
        _finish(axes, label, "", key, _NAMES[law])
    _draw_forecasts(row[2], curves, key)
    values = [curve.fits[axis].iloc[0] if axis else None for curve in curves]
    for axes in row:
        label_evenly(axes, ["" if pd.isna(value) else spelled(value) for value in values])
        axes.set(xlabel=axis_label(axis) if axis else "", xlim=(-0.6, len(curves) - 0.4))


def _draw_forecasts(axes: Axes, curves: list[_Curve], key: Key) -> None:
    for law, shift, marker in zip(LAWS, (-0.2, 0, 0.2), "Xh*", strict=True):
        look: Look = {"color": INK, "marker": marker, "markersize": 7, "linestyle": ""}
        look["markeredgewidth"] = 0.6
        for place, curve in enumerate(curves):
            if pd.notna((fit := curve.fits.loc[law]).forecast_error):
                own = {"color": curve.look["color"], "fillstyle": "none" if fit.outdone else "full"}
                axes.plot(place + shift, 100 * fit.forecast_error, **look | own)
                key.marks[_NAMES[law]] = look
    _finish(axes, "error of the forecast (%)", "y", key, "forecast of the largest sizes")


def _finish(axes: Axes, label: str, log: str, key: Key, title: str) -> None:
    set_scales([axes], Panel("", "", "neurons N", label, log), key)
    axes.set_title(title)


def _notes(curves: list[_Curve]) -> list[str]:
    if not curves:
        return ["The sweep has no generated networks."]
    firsts = pd.DataFrame([curve.fits.iloc[0] for curve in curves])
    notes = []
    if counts := sorted({int(count) for curve in curves for count in curve.replicates}):
        fewest = f"{counts[0]} to " if counts[1:] else ""
        notes.append(f"Each size is the mean of {fewest}{as_count(counts[-1], 'replicate')}.")
    if firsts.misfit.notna().any():
        notes += [
            "Bars on residuals are 1 standard error, where it is known.",
            "Bars on exponents are 95% intervals over blocks of sizes, and the grey line is the "
            "logarithm. A hollow marker is a law that another clearly outdoes at these sizes.",
        ]
    for reason, count in firsts.reason[firsts.misfit.isna()].value_counts().items():
        notes.append(f"No fit for {count} series: {reason}.")
    if left_out := firsts.sizes_left_out[firsts.misfit.notna()].sum():
        notes.append(f"Left out as disconnected or too small: {as_count(left_out, 'size')}.")
    return notes
