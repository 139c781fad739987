"""What one panel shows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from spikeflow.figures.key import Key
from spikeflow.figures.style import Look

Draw = Callable[[Axes, pd.DataFrame, Look, Key], None]
NAME = "place_of_name"  # the x of panels that give each network a place of its own


@dataclass(frozen=True)
class Panel:
    """y against x, as a line for each series and each value of the column `split`."""

    x: str
    y: str
    x_label: str
    y_label: str
    log: str = ""  # which of x and y
    whole: str = ""  # which of x and y have whole-number ticks
    where: str | None = None  # a pandas query
    split: str | None = None
    by: str | None = None  # what replicates are matched on, if their x differs
    exact: str | None = None  # a column that is false where y is an estimate
    spread: str | None = None  # a column of standard deviations, drawn as bars
    fill: str | None = None  # what y is at an x that a replicate lacks: "zero", or as in a "tail"
    reference: float | None = None  # a level to mark
    of_run: bool = False  # y is the same in all graphs of a run
    levels: bool = False  # x is a parameter, and a graph that lacks it is a level line
    draw: Draw | None = None  # in place of the line
    overlay: Draw | None = None  # besides the line
    ticks: tuple[str, ...] = ()  # the names of the places 0, 1, 2, ... along x
    joined: bool = True  # false if x has no order


def measure(y: str, label: str, **more: Any) -> Panel:
    """A panel that has yet to be given its x."""
    return Panel("", y, "", label, **more)


PATH_LENGTH = measure("average_path_length", "average path length", exact="paths_exact")
DIAMETER = measure("diameter", "diameter", whole="y")
CLUSTERING = measure("clustering", "clustering")
LARGEST_SHARE = measure("largest_share", "share in largest component")
