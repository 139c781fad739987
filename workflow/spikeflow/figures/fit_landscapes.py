"""The KS energy of each model over its grid of parameters."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.cm import ScalarMappable
from matplotlib.colors import Normalize
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from spikeflow.figures.fit_parts import (
    MODEL_COLOURS,
    model_label,
    models_in,
    name_row,
    nothing_fitted,
    of_whole_groups,
    shown_groups,
    span,
)
from spikeflow.figures.grid import say
from spikeflow.figures.key import Key
from spikeflow.figures.parameters import AXIS, as_numbers, axis_label, spelled
from spikeflow.figures.style import INK, Look

_EXPONENTS = {"eta": "eta η", "gamma": "gamma γ"}
_PARAMETERS = [*AXIS, *_EXPONENTS]
_WIDTH, _HEIGHT = 2.15, 1.8  # of a panel, in inches
_LETTERS_ALONG_X, _MOST_TICKS = 24, 6
_MARK: Look = {"linestyle": "", "markeredgecolor": "black", "markeredgewidth": 0.6, "zorder": 4}
_BEST: Look = _MARK | {"marker": "*", "markersize": 11, "color": "white"}
_BEST_AT_EDGE: Look = _MARK | {"marker": "D", "markersize": 6.5, "color": "#ff2a2a"}
_SHORT: Look = _MARK | {"marker": "X", "markersize": 4, "color": "white", "markeredgewidth": 0.3}
_BAND: Look = {"alpha": 0.25, "linewidth": 7, "solid_capstyle": "butt", "color": INK}


def landscapes(fit: pd.DataFrame, best: pd.DataFrame) -> Figure:
    """A row for each group and a column for each model. All panels share one scale of energy."""
    key, fit, best = Key(), of_whole_groups(fit), of_whole_groups(best)
    groups = shown_groups(fit, key)
    fit = fit[fit["group"].isin(groups)].dropna(subset="ks_energy")
    if fit.empty:
        return nothing_fitted()
    points, models = _points(fit), models_in(fit.model)
    key.notes.append(f"Energy is the mean of {span(points.runs, 'run')} at each point.")
    if (best.subjects[best["group"].isin(groups)] > 1).any():
        key.notes.append("A cohort's is also the mean over its subjects.")
    size = (max(_WIDTH * len(models) + 0.9, 4), _HEIGHT * len(groups) + 0.3)
    figure = Figure(figsize=size)
    grid = figure.subplots(len(groups), len(models), squeeze=False)
    low, high = np.floor(10 * points.energy.min()) / 10, np.ceil(10 * points.energy.max()) / 10
    colours = ScalarMappable(Normalize(low, max(high, low + 0.1)), "viridis_r")
    for group, row in zip(groups, grid, strict=True):
        for model, axes in zip(models, row, strict=True):
            own = points[(points["group"] == group) & (points.model == model)]
            chosen = best[(best["group"] == group) & (best.model == model)]
            _draw_panel(axes, own, chosen, colours, key)
        name_row(row[0], group, _HEIGHT)
    for model, axes in zip(models, grid[0], strict=True):
        axes.set_title(model_label(model))
    if any(axes.images for axes in grid.flat):
        bar = figure.colorbar(colours, ax=grid, shrink=min(1, 2 / len(groups)), pad=0.015)
        bar.set_label("KS energy (lower is better)")
    key.add_to(figure)
    return figure


def _points(fit: pd.DataFrame) -> pd.DataFrame:
    """A row for each group, model and point."""
    runs = fit.assign(short=(fit.edges < fit.observed_edges).fillna(False).astype(bool))
    points = runs.groupby(["group", "model", *_PARAMETERS], dropna=False, observed=True).agg(
        energy=("ks_energy", "mean"),
        least=("ks_energy", "min"),
        most=("ks_energy", "max"),
        runs=("ks_energy", "size"),
        short=("short", "any"),
    )
    return points.reset_index()


def _draw_panel(
    axes: Axes, points: pd.DataFrame, best: pd.DataFrame, colours: ScalarMappable, key: Key
) -> None:
    counts = {name: points[name].nunique(dropna=False) for name in _PARAMETERS}
    varying = [name for name in _PARAMETERS if counts[name] > 1]
    if not varying:
        alone = f"no parameter varies:\nKS energy {points.energy.mean():.2f}"
        say(axes, alone if len(points) else "no values")
        return
    most_values = sorted(varying, key=lambda name: -counts[name])[:2]
    shown = [name for name in varying if name in most_values]
    if others := [name for name in varying if name not in shown]:
        key.notes.append(
            f"For {model_label(points.model.iloc[0])}, a cell is the least over "
            f"{' and '.join(others)}."
        )
        points = points.sort_values("energy").drop_duplicates(shown)
    rulers = [_Ruler(points[name], by_rank=len(shown) == 2) for name in shown]
    places = [ruler.places(points) for ruler in rulers]
    best_places = [ruler.places(best) for ruler in rulers]
    if len(shown) == 1:
        _draw_curve(axes, places[0], points, key)
        axes.set_ylim(0, 1.03)
        places.append(points.energy.to_numpy(float))
        best_places.append(best.grid_ks_energy.to_numpy(float))
    else:
        cells = np.full([len(ruler.values) for ruler in rulers], np.nan)
        cells[tuple(np.array(places, int))] = points.energy
        looks: Look = {"origin": "lower", "aspect": "auto", "interpolation": "none"}
        axes.imshow(cells.T, colours.cmap, **looks).set_norm(colours.norm)
        axes.grid(False)
    for ruler, axis in zip(rulers, (axes.xaxis, axes.yaxis), strict=False):
        ruler.label(axis)
    at_edge = best.at_edge.notna().to_numpy()
    for label, look, (x, y), marked in (
        ("best point", _BEST, best_places, ~at_edge),
        ("best point, at the edge of the grid", _BEST_AT_EDGE, best_places, at_edge),
        ("a run has fewer edges than observed", _SHORT, places, points.short.to_numpy()),
    ):
        if marked.any():
            axes.plot(x[marked], y[marked], clip_on=False, scalex=False, scaley=False, **look)
            key.marks[label] = look


def _draw_curve(axes: Axes, x: np.ndarray, points: pd.DataFrame, key: Key) -> None:
    order, colour = np.argsort(x), MODEL_COLOURS[points.model.iloc[0]]
    x, points = x[order], points.iloc[order]
    axes.plot(x, points.energy, color=colour, marker="o", markersize=2.5)
    axes.set_ylabel("KS energy")
    if points.runs.max() > 1:
        axes.fill_between(x, points.least, points.most, color=colour, alpha=0.25, linewidth=0)
        key.marks["range of the runs"] = _BAND


class _Ruler:
    """Where a parameter's values lie along an axis: as numbers, or evenly spaced by rank.

    Ranks also hold words, infinity, and the points to which the parameter does not apply.
    """

    def __init__(self, column: pd.Series, by_rank: bool) -> None:
        self._name = str(column.name)
        distinct = column.drop_duplicates().reset_index(drop=True)
        numbers = as_numbers(distinct).sort_values(kind="stable")
        self.values = [_shown(value) for value in distinct[numbers.index]]
        self._by_rank = by_rank or not np.isfinite(numbers).all()
        self._by_rank |= bool(0 < 30 * numbers.min() <= numbers.max())  # they would bunch up
        places = range(len(numbers)) if self._by_rank else numbers
        self._place = dict(zip(map(_key, distinct[numbers.index]), places, strict=True))

    def places(self, rows: pd.DataFrame) -> np.ndarray:
        """The place of each row."""
        return np.array([self._place.get(_key(value), np.nan) for value in rows[self._name]])

    def label(self, axis: Axis) -> None:
        """Name the axis and its ticks."""
        axis.set_label_text(_EXPONENTS.get(self._name) or axis_label(self._name))
        if not self._by_rank:
            axis.set_major_locator(MaxNLocator(4))
            return
        most = _MOST_TICKS
        if axis is axis.axes.xaxis:
            most = min(most, max(_LETTERS_ALONG_X // (1 + max(map(len, self.values))), 2))
        ticks = range(0, len(self.values), -(-len(self.values) // most))
        axis.set_ticks(ticks, [self.values[tick] for tick in ticks])


def _key(value: Any) -> Any:
    return None if pd.isna(value) else value


def _shown(value: Any) -> str:
    if pd.isna(value):
        return "n/a"
    return spelled(float(f"{value:.4g}") if isinstance(value, float) else value)
