"""What one panel shows."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from matplotlib.axes import Axes

from spikeflow.figures.key import Key
from spikeflow.figures.style import Look

Draw = Callable[[Axes, pd.DataFrame, Look, Key], None]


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


def against_size(
    y: str, y_label: str, log: str, whole: str = "", exact: str | None = None
) -> Panel:
    """A measure against the number of neurons, which varies between the replicates of a radius."""
    return Panel("neurons", y, "neurons", y_label, log, whole, by="radius", exact=exact)
