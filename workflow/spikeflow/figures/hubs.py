"""The figure of `hubs`: where they are, which they are, and how far to trust that."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

from spikeflow.basics.amounts import as_count
from spikeflow.basics.parameters import RUN
from spikeflow.figures.graphs import endings_note, graphs_of, numbered
from spikeflow.figures.grid import say
from spikeflow.figures.hubs_maps import draw_views, views_of
from spikeflow.figures.key import Key
from spikeflow.figures.lettering import write
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import AXIS, describe, evenly_chosen, varying_axes
from spikeflow.figures.scales import abridged, set_scales
from spikeflow.figures.series import draw_dots
from spikeflow.figures.style import INK, Look
from spikeflow.tables.hubs_agreement import spearman

MOST_POINTS, _LISTED, _LONGEST_NAME = 4, 15, 24
_POINT = ["network", *(name for name, axis in AXIS.items() if axis.level <= RUN)]
_ROW_HEIGHT = 2.9  # inches

_HUB: Look = {"color": "#8e3069", "marker": "o", "linestyle": "", "markersize": 3.5}
_MEDIAN: Look = {"color": "0.1", "marker": "|", "linestyle": "", "markeredgewidth": 0.9}
_RANGE: Look = {"color": _HUB["color"], "alpha": 0.3, "linewidth": 4, "solid_capstyle": "butt"}
_FIT: Look = {"color": "#0173b2", "linestyle": "--", "linewidth": 1}


def draw(
    table: pd.DataFrame, summary: pd.DataFrame | None, runs: pd.DataFrame, note: str = ""
) -> Figure:
    """A row of panels for each of a few points. A single point has its maps above the rest."""
    key = Key(notes=[note])
    if table.empty or summary is None:
        figure = Figure(figsize=(4.8, 1))
        figure.text(0.5, 0.5, "no neurons in this sweep", ha="center", color="0.4")
        return figure
    points = _few_points(table[_POINT].drop_duplicates())
    if len(points) < len(summary):
        key.notes.append(
            f"Shown: the {len(points)} points named, of {len(summary):,}. The table has the rest."
        )
    shown = [_in_rank_order(_at(table, point)) for point in points]
    views = [
        views_of(neurons, point["geometry"] == "sphere")
        for neurons, point in zip(shown, points, strict=True)
    ]
    is_stacked = len(points) == 1 and bool(views[0])
    width = 8.5 if is_stacked or not any(views) else 15
    figure = Figure(figsize=(width, _ROW_HEIGHT * (len(points) + is_stacked)))
    parts = list(figure.subfigures(len(points) + is_stacked, squeeze=False)[:, 0])
    stated = list(dict.fromkeys(["network", "radius", "alpha", *varying_axes(summary)]))
    for index, (point, neurons, own_views) in enumerate(zip(points, shown, views, strict=True)):
        if is_stacked:
            maps, rest = parts
            title = maps.suptitle("")
        else:
            title = parts[index].suptitle("")
            maps, rest = parts[index].subfigures(1, 2, width_ratios=[6.5 * any(views) + 1e-3, 8.5])
        facts = _at(summary, point).iloc[0]
        named = describe(point, [name for name in stated if name in point])
        write(title, f"{named}: {_sample(neurons, facts)}", width).set(weight="bold")
        _draw_point(maps, rest, own_views, neurons, facts, key)
        if any(views) and not own_views:
            maps.text(0.5, 0.5, "no positions are known", ha="center", color="0.4", size=8)
    if len(runs):
        own_runs = pd.concat([_at(runs, point) for point in points])
        key.notes.append(endings_note(graphs_of(own_runs, own_runs)[0]))
    key.add_to(figure)
    return figure


def _few_points(points: pd.DataFrame) -> list[dict[str, Any]]:
    """As many networks as possible, and then points from first to last in each."""
    network = numbered(points, ["network"])
    chosen = evenly_chosen(np.unique(network), MOST_POINTS)
    rows = [
        row
        for each in chosen
        for row in evenly_chosen(np.flatnonzero(network == each), MOST_POINTS // len(chosen))
    ]
    spare = np.setdiff1d(np.arange(len(points)), rows)
    return points.iloc[sorted([*rows, *evenly_chosen(spare, MOST_POINTS - len(rows))])].to_dict(
        "records"
    )


def _at(table: pd.DataFrame, point: dict[str, Any]) -> pd.DataFrame:
    same = [table[n].isna() if pd.isna(value) else table[n] == value for n, value in point.items()]
    return table[np.logical_and.reduce(same)]


def _in_rank_order(rows: pd.DataFrame) -> pd.DataFrame:
    """Of replicates that have neurons of their own, only the first."""
    rows = rows[rows.replicate.isna() | (rows.replicate == rows.replicate.min())]
    return rows.sort_values(["rank", "node"])


def _sample(neurons: pd.DataFrame, facts: pd.Series) -> str:
    count = as_count(int(facts.replicates), "replicate")
    first = "the first of " if facts.replicates > 1 and not facts.same_neurons else ""
    return f"{as_count(len(neurons), 'node')}, {first}{count}"


def _draw_point(
    maps: SubFigure,
    rest: SubFigure,
    views: list[str],
    neurons: pd.DataFrame,
    facts: pd.Series,
    key: Key,
) -> None:
    is_mean = bool(facts.same_neurons and facts.replicates > 1)
    quantity = "mean charge received" if is_mean else "charge received"
    top = neurons[neurons.charge_received > 0].head(_LISTED)
    names = [_name(node, label) for node, label in zip(top.node, top.label, strict=True)]
    if views:
        panels = maps.subplots(1, len(views), squeeze=False)[0]
        draw_views(dict(zip(views, panels, strict=True)), neurons, names, quantity)
        key.notes.append("At their positions, nodes' areas and colours show charge received.")
    listed, compared, explained = rest.subplots(1, 3)
    _draw_list(listed, top, names, is_mean, key)
    if is_mean:
        reliable = f"reliability of the mean: {_number(facts.reliability)}"
        listed.set_title(f"{listed.get_title()}\n{reliable}", size=8)
        _draw_two_runs(compared, neurons, facts, key)
    else:
        _draw_advice(compared, facts)
    _draw_against_degree(explained, neurons, quantity, key)
    lines = ["Correlation with degree", f"of single runs: {_number(facts.degree_spearman_single)}"]
    if is_mean:
        lines.append(f"of the mean: {_number(facts.degree_spearman_mean)}")
    explained.set_title("\n".join(lines), size=8)
    key.notes.append("Correlations are Spearman's, over all nodes; a dot is a node.")


def _name(node: int, label: Any) -> str:
    return abridged(
        f"node {node}" if pd.isna(label) or label == str(node) else label, _LONGEST_NAME
    )


def _number(correlation: Any) -> str:
    return "undefined" if pd.isna(correlation) else f"{correlation:z.2f}".replace("-", "−")


def _draw_list(axes: Axes, top: pd.DataFrame, names: list[str], is_mean: bool, key: Key) -> None:
    if top.empty:
        say(axes, "No charge moved,\nso there are no hubs.")
        return
    places = np.arange(len(top))
    axes.plot(top.charge_received, places, zorder=3, **_HUB)
    if is_mean:
        axes.plot([top.charge_received_low, top.charge_received_high], [places] * 2, **_RANGE)
        axes.plot(top.charge_received_median, places, zorder=4, **_MEDIAN)
        key.marks |= {"median of replicates": _MEDIAN, "middle 95% of replicates": _RANGE}
        shares = axes.secondary_yaxis("right")
        shares.set_yticks(places, [f"{share:.0%}" for share in top.top_share], size=7)
        shares.tick_params(length=0)
        shares.spines[:].set_visible(False)
        key.notes.append("A percentage is the share of replicates with the hub in the top tenth.")
    key.marks["a listed hub"] = _HUB
    label = "charge received (dot: mean)" if is_mean else "charge received"
    set_scales([axes], Panel("charge_received", "rank", label, "", log="x"), key)
    axes.set_ylim(len(top) - 0.4, -0.6)
    _label_rows(axes, [f"{place}. {name}" for place, name in enumerate(names, 1)])
    axes.set_title(f"The greatest {as_count(len(top), 'hub')}", size=8)


def _label_rows(axes: Axes, labels: list[str]) -> None:
    """A tick's text is set again at each drawing, so only its fonts last."""
    axes.set_yticks(range(len(labels)), ["name"] * len(labels), size=7)
    ticks = axes.get_yticklabels()
    texts = [write(tick, label, 10).get_text() for tick, label in zip(ticks, labels, strict=True)]
    axes.set_yticklabels(texts)


def _draw_two_runs(axes: Axes, neurons: pd.DataFrame, facts: pd.Series, key: Key) -> None:
    x, y = (f"charge received, {which} run" for which in ("first", "second"))
    _draw_cloud(axes, neurons, Panel("first_run", "second_run", x, y, log="xy"), key)
    these = spearman(neurons.first_run.to_numpy(), neurons.second_run.to_numpy())
    lines = [
        f"Correlation between runs: {_number(facts.stability)}",
        f"beyond degree: {_number(facts.stability_beyond_degree)}",
        f"of the two below: {_number(these)}",
    ]
    axes.set_title("\n".join(lines), size=8)


def _draw_advice(axes: Axes, facts: pd.Series) -> None:
    wanted = ["fixed_network: true"] * (not facts.same_neurons)
    wanted += ["replicates: 20"] * int(facts.replicates == 1)
    why = "This is one run." if facts.replicates == 1 else "Each replicate has\nits own neurons."
    say(axes, f"{why}\nTo see if hubs recur, set\n\n" + "\n".join(wanted))


def _draw_against_degree(axes: Axes, neurons: pd.DataFrame, quantity: str, key: Key) -> None:
    fit = neurons[neurons.expected_from_degree > 0].drop_duplicates("degree").sort_values("degree")
    if len(fit) > 1:
        axes.plot(fit.degree, fit.expected_from_degree, **_FIT)
        key.marks["expected from degree"] = _FIT
    _draw_cloud(
        axes, neurons, Panel("degree", "charge_received", "degree", quantity, log="xy"), key
    )


def _draw_cloud(axes: Axes, neurons: pd.DataFrame, panel: Panel, key: Key) -> None:
    top = neurons[neurons.charge_received > 0].head(_LISTED)
    draw_dots(axes, neurons[panel.x], neurons[panel.y], {"color": INK}, size=3)
    axes.plot(top[panel.x], top[panel.y], **_HUB)
    set_scales([axes], panel, key)
