"""The figure of each analysis, drawn from its gathered table."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.basics.amounts import as_count
from spikeflow.figures.graphs import GRAPH_KEY, numbered
from spikeflow.figures.key import Key
from spikeflow.figures.layout import Style
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import axis_label
from spikeflow.figures.plot import plot
from spikeflow.figures.series import draw_dots, draw_marks
from spikeflow.figures.style import INK, Look

Drawing = tuple[pd.DataFrame, list[Panel], Style]
_BY_THRESHOLD = Style(["threshold", "radius"])
_FIT: Look = {"linestyle": "--", "linewidth": 0.7}
_MOST_FITS = 3


def analysis_figure(name: str, table: pd.DataFrame, runs: pd.DataFrame, note: str = "") -> Figure:
    """`runs` gives the colours and the marks. If `table` has only some of the points, `note` must
    say so."""
    rows, panels, style = _DRAWINGS[name](table)
    notes = [note]
    if name == "assortativity" and not note:  # the only one in which a graph can have no rows
        simulated = table.dropna(subset="replicate").drop_duplicates(GRAPH_KEY)
        if absent := len(runs) - len(simulated):
            notes.append(f"Left out for having no edges: {as_count(absent, 'graph')}.")
    if name == "small_world" and len(table):
        notes.append(f"Each graph has {as_count(table.samples.max(), 'sample')} of each null.")
    if name == "evolution" and (table.replicate > 0).any():
        notes.append("A replicate counts only until its run ends.")
    return plot(rows, runs, panels, style, notes)


def _small_world(table: pd.DataFrame) -> Drawing:
    """Against the thinned network, a ratio of 1 means that the dynamics adds nothing."""
    labels = {
        "clustering_ratio": "clustering / null's",
        "efficiency_ratio": "efficiency / null's",
        "sigma_efficiency": "σ, from efficiency",
    }
    names = {
        "random": "null: random",
        "rewired": "null: same degrees",
        "thinned": "null: thinned network",
    }
    panels = [
        Panel(
            "threshold",
            y,
            axis_label("threshold"),
            label,
            "xy",
            split="graph",
            spread=f"{y}_sd",
            reference=1,
            exact=None if y == "clustering_ratio" else "paths_exact",
            levels=True,
        )
        for y, label in labels.items()
    ]
    nulls = _with_categories(table[table.graph != "observed"], "graph", names)
    return nulls, panels, Style(along="threshold")


def _directed(table: pd.DataFrame) -> Drawing:
    """Path lengths, and the two degrees."""
    lengths = Panel(
        "value",
        "share",
        "directed path length",
        "share of ordered pairs",
        "y",
        "x",
        "quantity == 'path_length'",
        exact="paths_exact",
        fill="zero",
    )
    degrees = [_tail(f"{way}_degree", f"{way}-degree", "y", whole="x") for way in ("in", "out")]
    return _with_tails(table), [lengths, *degrees], _BY_THRESHOLD


def _evolution(table: pd.DataFrame) -> Drawing:
    """Every measure against time."""

    def panel(y: str, label: str, log: str = "x", exact: str | None = None) -> Panel:
        x, x_label = "iterations_per_charge", "iterations per unit of charge"
        whole = "y" if y == "diameter" else ""
        return Panel(x, y, x_label, label, log, whole, by="time", exact=exact)

    # Replicates share their snapshots' times, two to a decade. A run's end joins the next of these.
    half_decades = 2 * np.log10(table.iterations_per_charge.clip(lower=1e-9))
    table = table.assign(time=np.ceil(half_decades.round(1)))
    panels = [
        panel("energy_per_charge", "energy per unit of charge"),
        panel("acceptance_rate", "acceptance rate", "xy"),
        panel("charged_share", "share of neurons charged", "xy"),
        panel("used_share", "share of synapses used"),
        panel("reachable_share", "share of pairs reachable"),
        panel("clustering", "clustering"),
        panel("average_path_length", "average path length", "xy", "paths_exact"),
        panel("diameter", "diameter", "xy"),
    ]
    return table, panels, Style(["radius", "alpha"])


def _degrees(table: pd.DataFrame) -> Drawing:
    """The two tails with their fits, and charge against support."""
    panels = [
        _tail(name, label, "xy", overlay=partial(_draw_fits, label), of_run=name != "degree")
        for name, label in (("degree", "degree"), ("charge_received", "charge received"))
    ]
    support = Panel(
        "mean_support",
        "value",
        "support, −Σw",
        "charge received",
        "y",
        where="quantity == 'charge_received'",
        of_run=True,
        draw=_draw_support,
    )
    rows = _with_tails(table[table.quantity != "final_charge"])
    if len(table) and table.replicate.isna().all():  # observed graphs have no charge
        return rows, panels[:1], _BY_THRESHOLD
    return rows, [*panels, support], _BY_THRESHOLD


def _draw_fits(quantity: str, axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    key.undefined(f"the fit to {quantity}", series.graph_id[series.exponent.isna()])
    tails = series[series.value >= series.cut_off]
    graphs = tails.graph_id.unique()
    if len(graphs) > _MOST_FITS:
        key.notes.append(f"Fits are drawn for the first {_MOST_FITS} graphs of a series.")
    for _, one in tails[tails.graph_id.isin(graphs[:_MOST_FITS])].groupby("graph_id"):
        ends = one.value.to_numpy(float)[[0, -1]]
        heights = one["tail"].iloc[0] * (ends / ends[0]) ** (1 - one.exponent.iloc[0])
        axes.plot(ends, heights, color=look["color"], **_FIT)
        key.marks["power-law fit to one graph"] = _FIT | {"color": INK}


def _draw_support(axes: Axes, series: pd.DataFrame, look: Look, key: Key) -> None:
    draw_dots(axes, series.mean_support, series.value, {"color": look["color"]})
    draw_marks(axes, series, series.mean_support, series.value, key, curve=True)
    key.notes.append("Against support, a dot is the neurons of a run that received equal charge.")


def _cores(table: pd.DataFrame) -> Drawing:
    """The size of each core."""
    panel = Panel("k", "core_share", "k", "share in the k-core", whole="x", fill="zero")
    return table, [panel], _BY_THRESHOLD


def _assortativity(table: pd.DataFrame) -> Drawing:
    """A falling curve means that hubs are joined to small neurons."""
    curve = Panel("degree", "mean_neighbour_degree", "degree", "mean degree of neighbours", "xy")
    coefficient = Panel(
        "threshold",
        "assortativity",
        axis_label("threshold"),
        "assortativity",
        "x",
        where="once",
        reference=0,
        levels=True,
    )
    return table.assign(once=~table.duplicated(GRAPH_KEY)), [curve, coefficient], _BY_THRESHOLD


def _spectrum(table: pd.DataFrame) -> Drawing:
    """Eigenvalues by rank."""
    return table, [Panel("rank", "eigenvalue", "rank", "eigenvalue", "xy")], _BY_THRESHOLD


def _resilience(table: pd.DataFrame) -> Drawing:
    """Both ways of removing, on the same axes."""
    x, x_label = "removed_share", "share of neurons removed"
    panels = [
        Panel(x, "giant_share", x_label, "share in the giant component", split="removal"),
        Panel(
            x,
            "average_path_length",
            x_label,
            "average path length",
            "y",
            split="removal",
            exact="paths_exact",
        ),
    ]
    rows = _with_categories(table, "removal", {"random": "at random", "hubs": "hubs first"})
    return rows, panels, _BY_THRESHOLD


def _tail(quantity: str, label: str, log: str, **more: Any) -> Panel:
    where = f"quantity == '{quantity}'"
    return Panel("value", "tail", label, "share at or above", log, where=where, fill="tail", **more)


def _with_tails(table: pd.DataFrame) -> pd.DataFrame:
    """Add `tail`: the share at each row's value or above, for rows in ascending order."""
    distribution = numbered(table, [*GRAPH_KEY, "quantity"])
    return table.assign(
        tail=table.share[::-1].groupby(distribution[::-1]).cumsum().to_numpy()[::-1]
    )


def _with_categories(table: pd.DataFrame, column: str, labels: dict[str, str]) -> pd.DataFrame:
    labelled = pd.Categorical(table[column], list(labels)).rename_categories(labels)
    return table.assign(**{column: labelled})


_DRAWINGS: dict[str, Callable[[pd.DataFrame], Drawing]] = {
    "small_world": _small_world,
    "directed": _directed,
    "evolution": _evolution,
    "degrees": _degrees,
    "cores": _cores,
    "assortativity": _assortativity,
    "spectrum": _spectrum,
    "resilience": _resilience,
}
