"""One colour for one thing. It follows from the whole sweep, and so is alike in every figure."""

import re
from collections.abc import Callable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.colors import Colormap, LinearSegmentedColormap, to_hex

from spikeflow.figures.parameters import AXIS, ordered_values
from spikeflow.figures.style import Look
from spikeflow.user_files.cohorts import level_in

FIG2_RADII = (6.5, 7.5, 10, 12.5, 15)
MOST_VALUES = 7  # of one parameter, that colours can tell apart

# Each parameter has a ramp of its own. Markers repeat what colours say, for print in grey.
_RAMPS = {
    "alpha": ("#0173b2", "#7b5ea7", "#d55e00"),
    "radius": ("#4b0a5e", "#4a3aa8", "#2a6f9e", "#17877f", "#5fb84f", "#f0c000", "#b8860b"),
    "threshold": ("#3b0f70", "#c0397a", "#f5a142"),
    "keep": ("#08306b", "#2b8cbe", "#74c476"),
    "decay_length": ("#00441b", "#41ab5d", "#c2b200"),
    "neuron_count": ("#67000d", "#e3452f", "#f4a6c0"),
}
_MARKERS = "os^Dv<P"
_NETWORKS = [
    {"color": colour, "marker": marker}
    for colour, marker in zip(
        ("#029e73", "#cc78bc", "#56b4e9", "#7a4b22", "#ff8c69", "#8f9a27"), "p*d>h8", strict=True
    )
]
MEASURED = [
    {"color": colour, "marker": marker, "markersize": 5.5}
    for colour, marker in zip(
        [
            "#000000",
            "#b2003c",
            "#8c8c8c",
            "#006b6b",
            "#2b2bd9",
            "#a6761d",
            "#e7298a",
            "#1b9e3c",
            "#00a5c8",
            "#5c3317",
            "#9a8f00",
            "#ff7f7f",
        ],
        "*dp>hXP<8Hvd",
        strict=True,
    )
]
_MOST_UNGROUPED = 6


class Colours:
    """The looks of a sweep's parameter values, of its users' networks, and of measured graphs."""

    def __init__(self, runs: pd.DataFrame, measured: Sequence[str] = ()) -> None:
        self._runs = runs
        self._positions: dict[str, pd.Series] = {}
        self.networks = _named(ordered_values(runs, "network"), _NETWORKS, "{}", "your {} networks")
        self.measured = _named(sorted(measured), MEASURED, "{} (measured)", "{} measured graphs")

    def of_value(self, axis: str, value: Any) -> Look:
        """The look of one value of a parameter."""
        positions = self._along_ramp(axis)
        return {
            "color": to_hex(_ramp(axis)(float(positions[value]))),
            "marker": _MARKERS[positions.index.get_loc(value) % len(_MARKERS)],
        }

    def most_distinct(self, axis: str, values: list[Any]) -> list[Any]:
        """As many of the values as their colours can tell apart."""
        if len(values) <= MOST_VALUES:
            return values
        positions = self._along_ramp(axis)[values]
        return [(positions - each).abs().idxmin() for each in np.linspace(0, 1, MOST_VALUES)]

    def _along_ramp(self, axis: str) -> pd.Series:
        """Values are spaced by rank, but Fig. 2's radii are kept well apart."""
        if axis not in self._positions:
            values = ordered_values(self._runs, axis)
            stops = {0, len(values) - 1}
            if axis == "radius" and set(FIG2_RADII) <= set(values):
                stops |= {values.index(radius) for radius in FIG2_RADII}
            positions = np.interp(range(len(values)), sorted(stops), np.linspace(0, 1, len(stops)))
            self._positions[axis] = pd.Series(positions, values)
        return self._positions[axis]


def _named(names: list[str], looks: list[Any], one: str, group: str) -> dict[str, tuple[str, Look]]:
    """Each name's label and look. Names that outnumber the looks share one: a cohort is a group at
    each value of its `keep` or `threshold`, and if there are still too many, all cohorts are."""
    groups = [[name] for name in names]
    if len(names) > min(len(looks), _MOST_UNGROUPED):
        groups = _grouped(names, lambda name: (_cohort(name), level_in(name)))
    if len(groups) > len(looks):
        groups = _grouped(names, level_in)
    are_several = len({_cohort(members[0]) for members in groups}) > 1
    named: dict[str, tuple[str, Look]] = {}
    for members, look in zip(groups, cycle(looks)):
        cohorts, level = set(map(_cohort, members)), level_in(members[0])
        label = group.format(f"{len(members):,}") + (f", {level}" if level else "")
        if are_several and len(cohorts) == 1 and (cohort := cohorts.pop()):
            label = f"{cohort}: {label}"
        named |= dict.fromkeys(members, (label if members[1:] else one.format(*members), look))
    return named


def _grouped(names: list[str], key: Callable[[str], Any]) -> list[list[str]]:
    groups: dict[Any, list[str]] = {}
    for name in names:
        groups.setdefault(key(name), []).append(name)
    return list(groups.values())


def _cohort(name: str) -> str:
    """A name up to its subject, which is taken to be the first later part that has a digit."""
    return "" if name.partition("-")[0].isdecimal() else re.sub(r"-[^-]*\d.*", "", name)


def _ramp(axis: str) -> Colormap:
    if axis in _RAMPS:
        return LinearSegmentedColormap.from_list(axis, _RAMPS[axis])
    start = 3 * list(AXIS).index(axis) / len(AXIS)
    return sns.cubehelix_palette(
        start=start, rot=0.9, hue=1.6, dark=0.2, light=0.7, reverse=True, as_cmap=True
    )
