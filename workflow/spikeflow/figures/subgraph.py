"""Fig. 1: the busiest synapses of one graph, on a map."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from spikeflow.figures.colours import Colours
from spikeflow.figures.graphs import ENDINGS, graphs_of
from spikeflow.figures.key import Key
from spikeflow.figures.lettering import write
from spikeflow.figures.parameters import alternatives, describe, nearest, varying_axes
from spikeflow.figures.style import INK
from spikeflow.storage.parquet import read, read_array

_SYNAPSES, _RADIUS, _ALPHA = 2500, 10, -2.5
_LARGEST_AREA = 200  # of a neuron, in square points


def subgraph(runs: pd.DataFrame, results: Path) -> Figure:
    """A neuron's area shows the flow through it in the subgraph, so that hubs stand out."""
    figure = Figure(figsize=(7, 4))
    axes = figure.subplots()
    if runs.empty:
        axes.set_axis_off()
        axes.text(0.5, 0.5, "no runs in this sweep", ha="center", color="0.4")
        return figure
    chosen = _nearest_to_paper(runs)
    run = chosen.iloc[0]
    folder = results / run.folder
    ends, flow = _busiest(folder / "graph.parquet")
    positions = np.column_stack(read(folder.parents[1] / "neurons.parquet", list("xyz")).columns)
    axes.grid(False)
    axes.spines[:].set_visible(True)
    if run.geometry == "sphere":
        points = on_map(axes, positions)
        lines = _short_way_round(points[ends])
    else:
        points = _on_plane(axes, positions)
        lines = points[ends]

    colours = Colours(runs)
    if pd.isna(run.network):
        wiring = run[alternatives("alpha")].first_valid_index()
        look = colours.of_value(wiring, run[wiring])
    else:
        look = colours.networks[run.network][1]
    axes.add_collection(
        LineCollection(list(lines), colors=[look["color"]], linewidths=0.35, alpha=0.45)
    )
    key = Key()
    neurons = _draw_neurons(axes, points, ends, flow, key)
    if len(runs) > 1:
        key.notes.append(f"This is one of the sweep's {len(runs):,} graphs.")
    ended = graphs_of(chosen, chosen)[0].iloc[0]
    key.notes += [f"Its run {what}." for name, what in ENDINGS.items() if ended[name]]
    named = ["network", "radius", *alternatives("alpha"), *varying_axes(runs)]
    stated = describe(run, list(dict.fromkeys(named)))
    title = f"The {len(ends)} busiest synapses and their {neurons} neurons ({stated})"
    write(axes.set_title(""), title, 6.3)
    key.add_to(figure)
    return figure


def _nearest_to_paper(runs: pd.DataFrame) -> pd.DataFrame:
    """One run: if possible, one that has something to draw, and of the model's own networks."""
    for preferred in ("flow_synapses > 0", "radius.notna()"):
        runs = some if len(some := runs.query(preferred, engine="python")) else runs
    return nearest(nearest(runs, "radius", _RADIUS), "alpha", _ALPHA).head(1)


def _busiest(file: Path) -> tuple[np.ndarray, np.ndarray]:
    """The ends and the flow of the synapses that carried most."""
    flow = read_array(file, "flow")
    least = np.partition(flow, -_SYNAPSES)[-_SYNAPSES] if len(flow) > _SYNAPSES else 0
    enough = np.flatnonzero(flow >= least)
    busiest = enough[np.argsort(flow[enough], kind="stable")[-_SYNAPSES:]]
    ends = np.column_stack([read_array(file, end)[busiest] for end in ("source", "target")])
    return ends, flow[busiest]


def _draw_neurons(
    axes: Axes, points: np.ndarray, ends: np.ndarray, flow: np.ndarray, key: Key
) -> int:
    """Returns their number."""
    neurons, place = np.unique(ends.ravel(), return_inverse=True)
    through = np.bincount(place, np.repeat(flow, 2).clip(1))
    area = _LARGEST_AREA / through.max(initial=1)
    x, y = points[neurons].T
    axes.scatter(x, y, s=area * through, color=INK, edgecolor="white", linewidth=0.25, zorder=2)
    if len(through):
        for units in (10 ** (np.floor(np.log10(through.max())) - np.array([1, 0]))).clip(1):
            dot = {"color": INK, "marker": "o", "linestyle": "", "markeredgewidth": 0}
            key.marks[f"{units:,.0f} units passed"] = dot | {"markersize": np.sqrt(area * units)}
    return len(neurons)


def on_map(axes: Axes, positions: np.ndarray) -> np.ndarray:
    """Longitude in degrees, and the sine of the latitude (Lambert's cylindrical projection)."""

    def degrees(angles: np.ndarray) -> list[str]:
        return [f"{angle}°".replace("-", "−") for angle in angles]

    latitudes, longitudes = np.array([-90, -45, -20, 0, 20, 45, 90]), np.arange(-180, 181, 60)
    axes.set_yticks(np.sin(np.radians(latitudes)), degrees(latitudes))
    axes.set_xticks(longitudes, degrees(longitudes))
    axes.set(
        xlim=(-180, 180), ylim=(-1, 1), xlabel="longitude", ylabel="latitude (equal-area scale)"
    )
    x, y, z = positions.T
    return np.column_stack([np.degrees(np.arctan2(y, x)), z / np.linalg.norm(positions, axis=1)])


def _on_plane(axes: Axes, positions: np.ndarray) -> np.ndarray:
    """Seen from above, or in a ring if the neurons have no positions."""
    axes.set(aspect="equal")
    if not np.isnan(positions).any():
        axes.set(xlabel="x", ylabel="y")
        return positions[:, :2]
    axes.set(xlabel="neurons in the order of their labels", xticks=[], yticks=[])
    angle = np.linspace(0, 2 * np.pi, len(positions), endpoint=False)
    return np.column_stack([np.cos(angle), np.sin(angle)])


def _short_way_round(lines: np.ndarray) -> np.ndarray:
    """A line across the map's seam is drawn twice, leaving one side and entering the other."""
    turns = 360 * np.round((lines[:, 1, 0] - lines[:, 0, 0]) / 360)
    leaving, entering = lines.copy(), lines.copy()
    leaving[:, 1, 0] -= turns
    entering[:, 0, 0] += turns
    return np.concatenate([leaving, entering[turns != 0]])
