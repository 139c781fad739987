"""Neurons at their positions, with the greatest hubs named."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PathCollection
from matplotlib.colors import PowerNorm
from matplotlib.ticker import EngFormatter, MaxNLocator
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from spikeflow.figures.lettering import write
from spikeflow.figures.subgraph import on_map

NAMED = 10
_LARGEST_AREA, _MOST_VECTOR_DOTS = 70, 3000  # an area is in square points
_NAMES_AT = 1.05  # of the panel's width


def views_of(neurons: pd.DataFrame, on_sphere: bool) -> list[str]:
    """A map of a sphere, a plane from above, and anything else from two sides."""
    if neurons[list("xyz")].isna().any(axis=None):
        return []
    return ["map"] if on_sphere else ["xy"] if neurons.z.nunique() == 1 else ["xy", "yz"]


def draw_views(
    panels: dict[str, Axes], neurons: pd.DataFrame, names: list[str], quantity: str
) -> None:
    """`neurons` are in order of rank, and `names` are those of the first. The first view has the
    names, and a second only their numbers."""
    positions = neurons[list("xyz")].to_numpy()
    for view, axes in panels.items():
        axes.grid(False)
        axes.spines[:].set_visible(True)
        points = on_map(axes, positions) if view == "map" else _from_side(axes, positions, view)
        dots = _draw_neurons(axes, points, neurons.charge_received.to_numpy())
        labels = [f"{n}" if view == "yz" else f"{n}. {name}" for n, name in enumerate(names, 1)]
        _draw_names(axes, points[: len(labels)][:NAMED], labels[:NAMED])
    bar = axes.figure.colorbar(dots, ax=axes, aspect=25, shrink=0.85, format=EngFormatter(sep=""))
    bar.set_label(quantity)
    bar.set_ticks(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))


def _from_side(axes: Axes, positions: np.ndarray, view: str) -> np.ndarray:
    """Every view spans the same length both ways, so all have one scale."""
    low, high = positions.min(axis=0), positions.max(axis=0)
    reach = 0.55 * ((high - low).max() or 1)
    shown = ["xyz".index(letter) for letter in view]
    x, y = ((middle - reach, middle + reach) for middle in ((low + high) / 2)[shown])
    axes.set(xlim=x, ylim=y, xlabel=view[0], ylabel=view[1], aspect="equal")
    return positions[:, shown]


def _draw_neurons(axes: Axes, points: np.ndarray, charge: np.ndarray) -> PathCollection:
    most, is_crowded = max(charge.max(), 1), len(charge) > _MOST_VECTOR_DOTS
    least_area = min(1500 / len(charge), 3)
    return axes.scatter(
        points[::-1, 0],  # hubs on top
        points[::-1, 1],
        s=least_area + _LARGEST_AREA * charge[::-1] / most,
        c=charge[::-1],
        cmap="flare",
        norm=PowerNorm(0.5, 0, most),
        edgecolor="white",
        linewidth=0 if is_crowded else 0.25,
        rasterized=is_crowded,
    )


def _draw_names(axes: Axes, points: np.ndarray, labels: list[str]) -> None:
    """Names stand in a column beside the panel, where they cannot overlap. Of all ways to join them
    to their neurons, the shortest has no lines that cross."""
    places = np.column_stack([np.full(NAMED, _NAMES_AT), np.linspace(0.96, 0.04, NAMED)])
    low, high = np.transpose([axes.get_xlim(), axes.get_ylim()])
    chosen = linear_sum_assignment(cdist((points - low) / (high - low), places))[1]
    line = {"arrowstyle": "-", "color": "0.35", "linewidth": 0.4, "shrinkA": 1, "shrinkB": 0}
    for point, label, place in zip(points, labels, places[chosen], strict=True):
        name = axes.annotate(
            "",
            point,
            place,
            textcoords="axes fraction",
            arrowprops=line | {"relpos": (0, 0.5)},
            size=7,
            va="center",
        )
        write(name, label, inches=10)
