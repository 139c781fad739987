"""The figure of each analysis, drawn from its gathered table by the function of its name."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.panels import Panel, plot, with_tail_share
from spikeflow.storage.schemas import POINT


def small_world(table: pd.DataFrame) -> Figure:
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
    nulls = table[table.graph != "observed"].replace({"graph": names})
    log = "xy" if (table.threshold > 0).all() else "y"
    panels = [
        Panel(
            "threshold",
            y,
            "threshold θ",
            label,
            log,
            split="graph",
            spread=f"{y}_sd",
            reference=1,
            exact=None if y == "clustering_ratio" else "paths_exact",
        )
        for y, label in labels.items()
    ]
    return plot(nulls, panels, colour=[], along=["threshold"])


def directed(table: pd.DataFrame) -> Figure:
    """Path lengths, and the two degrees."""
    degrees = [
        Panel(
            "value",
            "tail",
            f"{way}-degree",
            "share at or above",
            "y",
            "x",
            f"quantity == '{way}_degree'",
            fill="tail",
        )
        for way in ("in", "out")
    ]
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
    return plot(
        with_tail_share(table, "share", "quantity"), [lengths, *degrees], colour=["threshold"]
    )


def evolution(table: pd.DataFrame) -> Figure:
    """Every measure against time."""

    def panel(y: str, label: str, log: str = "x", **more: Any) -> Panel:
        return Panel(
            "iterations_per_charge",
            y,
            "iterations per unit of charge",
            label,
            log,
            by="time",
            **more,
        )

    # Replicates share their snapshots' times, but each ends at a time of its own.
    table = table.assign(time=(2 * np.log10(table.iterations_per_charge.clip(lower=1e-9))).round(1))
    panels = [
        panel("energy_per_charge", "energy per unit of charge"),
        panel("acceptance_rate", "acceptance rate", "xy"),
        panel("charged_share", "share of neurons charged", "xy"),
        panel("used_share", "share of synapses used"),
        panel("reachable_share", "share of pairs reachable"),
        panel("clustering", "clustering"),
        panel("average_path_length", "average path length", "xy", exact="paths_exact"),
        panel("diameter", "diameter", "xy"),
    ]
    return plot(table, panels)


def degrees(table: pd.DataFrame) -> Figure:
    """The two tails with their fits, and charge against support."""

    def draw_fit(axes: Any, series: Any, look: Any) -> None:
        for _, one in series[series.value >= series.cut_off].groupby("replicate"):
            ends = one.value.to_numpy(float)[[0, -1]]
            heights = one["tail"].iloc[0] * (ends / ends[0]) ** (1 - one.exponent.iloc[0])
            axes.plot(ends, heights, color="0.15", linestyle="--", linewidth=0.7)

    def draw_points(axes: Any, series: Any, look: Any) -> None:
        shown = series[series.value > 0]
        axes.scatter(
            shown.mean_support,
            shown.value,
            s=1.5,
            color=look["color"],
            linewidth=0,
            rasterized=True,
        )

    # Charge does not depend on θ, so it is drawn for the lowest only.
    table = table[(table.quantity == "degree") | (table.threshold == table.threshold.min())]
    panels = [
        Panel(
            "value",
            "tail",
            f"{name.replace('_', ' ')} (dashed: fit)",
            "share at or above",
            "xy",
            where=f"quantity == '{name}'",
            fill="tail",
            overlay=draw_fit,
        )
        for name in ("degree", "charge_received")
    ]
    received = "quantity == 'charge_received'"
    panels.append(
        Panel(
            "mean_support",
            "value",
            "support, −Σw",
            "charge received",
            "y",
            where=received,
            draw=draw_points,
        )
    )
    return plot(with_tail_share(table, "share", "quantity"), panels, colour=["threshold"])


def cores(table: pd.DataFrame) -> Figure:
    """The size of each core."""
    panel = Panel("k", "core_share", "k", "share of neurons in the k-core", whole="x", fill="zero")
    return plot(table, [panel], colour=["threshold"])


def assortativity(table: pd.DataFrame) -> Figure:
    """A falling curve means that hubs are joined to small neurons."""
    curve = Panel("degree", "mean_neighbour_degree", "degree", "mean degree of neighbours", "xy")
    log = "x" if (table.threshold > 0).all() else ""
    coefficient = Panel(
        "threshold", "assortativity", "threshold θ", "assortativity", log, where="once", reference=0
    )
    return plot(
        table.assign(once=~table.duplicated(POINT.names)),
        [curve, coefficient],
        colour=["threshold"],
    )


def spectrum(table: pd.DataFrame) -> Figure:
    """Eigenvalues by rank."""
    return plot(
        table,
        [Panel("rank", "eigenvalue", "rank", "eigenvalue of the flow matrix", "xy")],
        colour=["threshold"],
    )


def resilience(table: pd.DataFrame) -> Figure:
    """Both ways of removing, on the same axes."""
    table = table.replace({"removal": {"random": "at random", "hubs": "hubs first"}})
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
    return plot(table, panels, colour=["threshold"])
