"""Fig. 1: the busiest synapses of one graph, on a map."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from spikeflow.figures.panels import describe, varying_axes
from spikeflow.figures.paths import nearest
from spikeflow.figures.style import palette
from spikeflow.storage.parquet import read, read_array

_SYNAPSES, _RADIUS, _ALPHA = 2500, 10, -2.5


def subgraph(runs: pd.DataFrame, results: Path) -> Figure:
    """A neuron's area shows the flow through it in the subgraph, so that hubs stand out."""
    run = nearest(nearest(runs, "radius", [_RADIUS]), "alpha", [_ALPHA]).iloc[0]
    folder = results / run.folder
    flow = read_array(folder / "graph.parquet", "flow")
    least = np.partition(flow, -_SYNAPSES)[-_SYNAPSES] if len(flow) > _SYNAPSES else 0
    enough = np.flatnonzero(flow >= least)
    busiest = enough[np.argsort(flow[enough], kind="stable")[-_SYNAPSES:]]
    ends = np.column_stack(
        [read_array(folder / "graph.parquet", end)[busiest] for end in ("source", "target")]
    )
    positions = np.column_stack(read(folder.parents[1] / "neurons.parquet", list("xyz")).columns)

    figure = Figure(figsize=(7, 4.2))
    axes = figure.subplots()
    axes.grid(False)
    axes.spines[:].set_visible(True)
    if run.geometry == "sphere":
        points = _equal_area_map(positions)
        lines = _short_way_round(points[ends])
        latitudes = np.array([-90, -45, -20, 0, 20, 45, 90])
        axes.set_yticks(
            np.sin(np.radians(latitudes)), [f"{angle}°".replace("-", "−") for angle in latitudes]
        )
        axes.set_xticks(
            range(-180, 181, 60), [f"{angle}°".replace("-", "−") for angle in range(-180, 181, 60)]
        )
        axes.set(
            xlim=(-180, 180), ylim=(-1, 1), xlabel="longitude", ylabel="latitude (equal-area scale)"
        )
    else:
        placed = not np.isnan(positions).any()
        angle = np.linspace(0, 2 * np.pi, len(positions), endpoint=False)
        points = positions[:, :2] if placed else np.column_stack([np.cos(angle), np.sin(angle)])
        lines = points[ends]
        axes.set(aspect="equal", xlabel="x" if placed else "neurons in the order of their labels")
        if placed:
            axes.set(ylabel="y")
        else:
            axes.set(xticks=[], yticks=[])

    neurons, place = np.unique(ends.ravel(), return_inverse=True)
    through = np.bincount(place, np.repeat(flow[busiest], 2).clip(1))
    line_colour, neuron_colour = palette(2)
    area = 200 / through.max(initial=1)
    axes.add_collection(
        LineCollection(list(lines), colors=[line_colour], linewidths=0.35, alpha=0.45)
    )
    axes.scatter(
        points[neurons, 0],
        points[neurons, 1],
        s=area * through,
        color=neuron_colour,
        edgecolor="white",
        linewidth=0.25,
        zorder=2,
    )
    if len(through):
        shown = 10.0 ** (np.floor(np.log10(through.max())) - np.array([1, 0]))
        handles = [
            axes.scatter([], [], s=area * each, color=neuron_colour, linewidth=0) for each in shown
        ]
        figure.legend(
            handles,
            [f"{each:,.0f} units passed" for each in shown],
            loc="outside lower center",
            ncols=2,
        )
    stated = describe(run, list(dict.fromkeys(["radius", "alpha", *varying_axes(runs)])))
    axes.set_title(
        f"The {len(ends)} busiest synapses and their {len(neurons)} neurons ({stated})", wrap=True
    )
    return figure


def _equal_area_map(positions: np.ndarray) -> np.ndarray:
    """Longitude in degrees, and the sine of the latitude (Lambert's cylindrical projection)."""
    x, y, z = positions.T
    return np.column_stack([np.degrees(np.arctan2(y, x)), z / np.linalg.norm(positions, axis=1)])


def _short_way_round(lines: np.ndarray) -> np.ndarray:
    """A line across the map's seam is drawn twice, leaving one side and entering the other."""
    turns = 360 * np.round((lines[:, 1, 0] - lines[:, 0, 0]) / 360)
    leaving, entering = lines.copy(), lines.copy()
    leaving[:, 1, 0] -= turns
    entering[:, 0, 0] += turns
    return np.concatenate([leaving, entering[turns != 0]])
