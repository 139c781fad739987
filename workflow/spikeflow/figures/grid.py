"""Arrange a figure's panels in rows and columns."""

import math

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure


def grid_of(
    facets: int, panels: int, wider: float = 0, taller: float = 0
) -> tuple[Figure, np.ndarray]:
    """The figure, and its axes as [facet, panel]. `wider` and `taller` add inches to each."""
    count = facets * panels
    columns = _columns(facets, panels)
    rows = math.ceil(count / columns)
    width, height = (4.8, 3.2) if count == 1 else (3.5, 2.6) if columns <= 2 else (2.6, 2.2)
    figure = Figure(figsize=((width + wider) * columns, (height + taller) * rows))
    shared = panels == 1
    axes = figure.subplots(rows, columns, squeeze=False, sharex=shared, sharey=shared).ravel()
    for spare in axes[count:]:
        spare.remove()
    for each in axes[:count]:  # any of them may end a column
        each.tick_params(labelbottom=True)
    return figure, axes[:count].reshape(facets, panels)


def panel_width(axes: Axes) -> float:
    """The inches that a title has."""
    return axes.figure.bbox.width / axes.figure.dpi / axes.get_gridspec().ncols - 0.7  # type: ignore[union-attr]


def _columns(facets: int, panels: int) -> int:
    """If possible, each facet starts a row."""
    if panels == 1:
        return facets if facets <= 3 else 2 if facets == 4 else 3
    if panels == 2:
        return 4 if facets > 4 else 2
    if panels == 4:
        return 4 if facets > 2 else 2
    return 4 if panels % 4 == 0 else 3


def say(axes: Axes, text: str) -> None:
    """Put a few words in place of a panel."""
    axes.set(xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    axes.text(0.5, 0.5, text, ha="center", va="center", size=8, transform=axes.transAxes)
