"""How the graph falls apart as θ rises, and where it does so across the sweep."""

from functools import partial

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.analyses.percolation import COMMON_THRESHOLDS
from spikeflow.basics.parameters import AXES, RUN
from spikeflow.figures.graphs import GRAPH_KEY, numbered
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import (
    as_numbers,
    axis_label,
    ordered_values,
    spelled,
    varying_axes,
)
from spikeflow.figures.plot import plot
from spikeflow.figures.scales import label_evenly
from spikeflow.figures.series import draw_dots
from spikeflow.figures.style import INK, Look

_POINT = ["network", *(axis.name for axis in AXES if axis.level <= RUN)]
_SIZE_AXES = ("radius", "neuron_count")
_BY_FLOW, _AT_RANDOM = "by flow", "thinned at random"
_MARKS: dict[str, Look] = {
    _BY_FLOW: {"linestyle": "-", "marker": "o"},
    _AT_RANDOM: {"linestyle": "--", "marker": "^"},
}
_BAR: Look = {"color": INK, "linewidth": 0.7}


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str
) -> Figure:
    """A row of curves, and a row of estimates against size, or against what else varies."""
    assert summary is not None
    summary = summary.drop_duplicates(_POINT).reset_index(drop=True)
    trend = _Trend(summary)
    theta, share = axis_label("threshold"), "share of synapses kept"
    giant, by_flow = "giant share", f"order == '{_BY_FLOW}'"
    curve = partial(Panel, "theta", x_label=theta, where=by_flow)
    panels = [
        curve("giant_share", y_label=giant, log="xy"),
        curve("components", y_label="components", log="xy"),
        curve("susceptibility", y_label="susceptibility", log="x"),
        Panel("kept_share", "giant_share", share, giant, "xy", split="order", by="theta"),
        trend.panel("critical θ", critical_threshold=_BY_FLOW),
        trend.panel("θ at which half are cut off", half_threshold=_BY_FLOW),
        trend.panel("giant share at critical θ", critical_giant_share=_BY_FLOW),
        trend.panel(
            "critical share of synapses",
            critical_kept_share=_BY_FLOW,
            thinned_critical_kept_share=_AT_RANDOM,
        ),
    ]
    notes = [note, *_notes(summary)]
    figure = plot(_curves(table, summary), runs, panels, Style(trend.colour), notes)
    trend.finish()
    return figure


def _curves(table: pd.DataFrame, summary: pd.DataFrame) -> pd.DataFrame:
    """Each run at the common thresholds, as far as all of its point's replicates reach. The graph
    at any θ is that of the next row at or above it. `point` is the run's row of the summary."""
    both = pd.concat([summary[_POINT], table[_POINT]], ignore_index=True)
    table = table.assign(point=numbered(both, _POINT)[len(summary) :]).reset_index(drop=True)
    run = numbered(table, GRAPH_KEY)
    reach = table.threshold_scanned.groupby(run).transform("max").groupby(table.point).min()
    places, thetas = [np.empty(0, int)], [np.empty(0, int)]
    for _, own in table.groupby(run):
        thetas.append(COMMON_THRESHOLDS[reach[own.point.iloc[0]] >= COMMON_THRESHOLDS])
        places.append(own.index[own.threshold_scanned.searchsorted(thetas[-1])])
    rows = table.iloc[np.concatenate(places)].assign(theta=np.concatenate(thetas))
    orders = {_BY_FLOW: "largest_component", _AT_RANDOM: "thinned_largest_component"}
    rows = pd.concat(
        rows.assign(order=order, giant_share=rows[largest] / rows.neurons)
        for order, largest in orders.items()
    )
    return rows.assign(order=pd.Categorical(rows.order, list(orders)))


class _Trend:
    """The summary against one axis. Only a few of its values get a colour, but all are drawn."""

    def __init__(self, summary: pd.DataFrame) -> None:
        self._drawn: dict[tuple[Axes, int, str], pd.DataFrame] = {}
        varying = varying_axes(summary)
        varying.sort(key=lambda name: (name not in _SIZE_AXES, -summary[name].nunique()))
        self.colour = varying[:1]
        self._words: list[str] = []
        self._label, x = "neurons", summary.neurons
        if varying and (axis := varying[0]) not in _SIZE_AXES:
            self._label, x = axis_label(axis), as_numbers(summary[axis])
            if np.isinf(x).any():  # such as `frozen`
                values = ordered_values(summary, axis)
                self._words = [spelled(value) for value in values]
                x = summary[axis].map({value: place for place, value in enumerate(values)})
        line = numbered(summary, [name for name in _POINT if name not in self.colour])
        self._summary = summary.assign(x=x.astype(float), line=line)

    def panel(self, label: str, **marks: str) -> Panel:
        """A panel of these columns of the summary, each with its entry in the legend."""
        is_wide = self._summary.x.max() > 8 * self._summary.x.min() >= 0 and not self._words
        log, where = "xy" if is_wide else "y", f"theta == 0 and order == '{_BY_FLOW}'"
        draw = partial(self._draw, marks)
        return Panel("x", next(iter(marks)), self._label, label, log, where=where, draw=draw)

    def _draw(
        self, marks: dict[str, str], axes: Axes, runs: pd.DataFrame, look: Look, key: Key
    ) -> None:
        own = self._summary.loc[runs.point]
        number = own.line.iloc[0]
        line = self._summary[self._summary.line == number].sort_values("x")
        for column, label in marks.items():
            mark = _MARKS[label] | {"color": INK}
            key.undefined(column.replace("_", " "), runs.graph_id[runs[column].isna()])
            if (axes, number, column) not in self._drawn:
                self._drawn[axes, number, column] = line
                thin: Look = mark | {"markersize": 2, "linewidth": 0.7}
                axes.plot(line.x, line[column], **thin)
                low = line[f"{column}_low"]
                bottom = low.where(low > 0, line[column])
                axes.vlines(line.x, bottom, line[f"{column}_high"].fillna(bottom), **_BAR)
            if line[column].notna().any():
                key.marks[label] = mark
            if len(runs) > 1:
                draw_dots(axes, own.x, runs[column], {"color": look["color"]})
            mean: Look = mark | {"color": look["color"], "linestyle": "", "zorder": 3}
            axes.plot(own.x[:1], own[column][:1], **mean)

    def finish(self) -> None:
        """Once the scales are set, extend each interval that reaches 0 to the foot of its panel."""
        for (axes, _, column), line in self._drawn.items():
            limits, cut = axes.get_ylim(), line[line[f"{column}_low"] <= 0]
            axes.vlines(cut.x, limits[0], cut[column], **_BAR)
            axes.set_ylim(limits)
            if self._words:
                label_evenly(axes, self._words)


def _notes(summary: pd.DataFrame) -> list[str]:
    notes = [
        "The giant share is the share of neurons in the largest component.",
        "The critical point is the peak of the susceptibility.",
    ]
    if summary.replicates.max() > 1:
        counts = " to ".join(map(str, summary.replicates.agg(["min", "max"]).unique()))
        notes.append(f"Bars are 95% intervals of the mean of {counts} replicates.")
        if (summary.critical_replicates < summary.replicates).any():
            notes.append("Replicates that have no critical point are left out of its mean.")
    return notes
