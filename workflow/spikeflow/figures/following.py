"""Draw measures in the form that suits the sweep: by name, as curves, or as heat maps."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.abscissa import along_names, along_parameter
from spikeflow.figures.heat_map import colour_scales, heat_maps, on_plane
from spikeflow.figures.layout import Layout, Style, lay_out
from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import (
    is_mixed,
    longest_axes,
    swept_alternatives,
    varying_axes,
    worth_stating,
)
from spikeflow.figures.plot import draw_layout

MOST_PAGES = 6
_MOST_CURVES = 3  # values of a second axis that read better as colours than as rows of cells
_MOST_PANELS = 18

Drawer = Callable[..., Figure]  # from a layout and `notes`


def follow(
    table: pd.DataFrame, runs: pd.DataFrame, measures: Sequence[Panel], notes: Sequence[str] = ()
) -> Figure:
    """One figure, from a table with a row for each graph."""
    most_facets = min(max(_MOST_PANELS // len(measures), 1), MOST_PAGES)
    layout, draw = _laid_out(table, runs, measures, most_facets)
    return draw(layout, notes=notes)


def follow_on_pages(
    table: pd.DataFrame, runs: pd.DataFrame, measures: Sequence[Panel], notes: Sequence[str] = ()
) -> Iterator[Figure]:
    """A figure for each combination of the parameters that one has no room for."""
    parts, pages = _parts(table), []
    for part in parts:
        layout, draw = _laid_out(part, runs, measures, max(MOST_PAGES // len(parts), 1))
        pages += [(page, draw) for page in layout.pages()]
    for number, (page, draw) in enumerate(pages, 1):
        yield draw(page, notes=[f"Page {number} of {len(pages)}." * (len(pages) > 1), *notes])


def _chosen_axes(table: pd.DataFrame) -> list[str]:
    """None, the x of curves, or the x and y of heat maps."""
    longest = longest_axes(table)
    if not longest:
        return []
    having_x = table.dropna(subset=longest[0])
    others = [axis for axis in longest_axes(having_x) if axis != longest[0]]
    is_map = bool(others) and having_x[others[0]].nunique() > _MOST_CURVES
    return [longest[0], others[0]] if is_map else longest[:1]


def _parts(table: pd.DataFrame) -> list[pd.DataFrame]:
    """Graphs that lack the chosen axes are drawn apart, unless they can be level lines among
    curves. For that they must have no sweep of their own, nor x's alternative and any sweep."""
    axes = _chosen_axes(table)
    has_axes = table[axes].notna().all(axis=1)
    main, rest = table[has_axes], table[~has_axes]
    if rest.empty:
        return [table]
    shared = [] if is_mixed(table, axes[0]) else longest_axes(main)
    if len(axes) == 1 and set(longest_axes(rest)) <= set(shared):
        return [table]
    return [main, *_parts(rest)]


def _laid_out(
    table: pd.DataFrame, runs: pd.DataFrame, measures: Sequence[Panel], most_facets: int
) -> tuple[Layout, Drawer]:
    axes, stated = _chosen_axes(table), worth_stating(table)
    if len(axes) == 2 and table[axes].notna().all(axis=None):
        table, plane = on_plane(table, *axes)
        layout = lay_out(table, runs, Style(None, tuple(axes), stated=stated), most_facets)
        scales = colour_scales(layout, measures)
        return layout, partial(heat_maps, plane=plane, measures=measures, scales=scales)
    if axes:
        along = swept_alternatives(table, axes[0])
        table, panels = along_parameter(table, measures, along)
    else:
        along = varying_axes(table)
        table, panels = along_names(table, measures, along)
    layout = lay_out(table, runs, Style((), tuple(along), beside=True, stated=stated), most_facets)
    return layout, partial(draw_layout, panels=panels)
