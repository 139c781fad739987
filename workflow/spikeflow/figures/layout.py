"""Share a table's graphs out among colours and facets, of which there are only so many.

A facet is a set of panels. Within it, a series holds the replicates of one point, or a group of
users' networks: nothing else is ever averaged.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from spikeflow.figures.colours import Colours
from spikeflow.figures.facets import few_facets, keeping, within
from spikeflow.figures.graphs import ENDINGS, endings_note, graphs_of, numbered
from spikeflow.figures.parameters import (
    AXIS,
    describe,
    left_out,
    ordered_values,
    varying_axes,
)
from spikeflow.figures.style import INK, Look

MOST_ROWS = 600_000
# Two values of `home`, which sort before any name.
_MODEL, _YOURS = " model", " your networks"


@dataclass(frozen=True)
class Style:
    """What a figure asks of its layout."""

    colour: Sequence[str] = ("alpha",)  # the parameters that it would rather colour by
    along: str | None = None  # the parameter that changes along x
    beside: bool = False  # users' networks share the model's panels
    sized: bool = False  # the legend gives the number of neurons
    stated: Sequence[str] = ("radius", "alpha")  # named in the title if they do not vary


@dataclass(frozen=True)
class Layout:
    """Rows gain `graph_id`, `series_id` (a key of `looks`), `grouped` and the ENDINGS."""

    facets: list[tuple[str, pd.DataFrame]]  # titles and rows
    looks: dict[int, Look]
    labels: dict[int, str]
    colour_axis: str | None
    title: str
    notes: list[str]


def lay_out(
    table: pd.DataFrame,
    runs: pd.DataFrame,
    style: Style,
    most_facets: int,
    whole: pd.DataFrame | None = None,
) -> Layout:
    """`whole` is what `table` was chosen from, if the figure itself has left something out."""
    every, graph_of_row = graphs_of(table, runs)
    is_measured = every.replicate.isna() & every.network.notna()
    colours = Colours(runs, list(every.network[is_measured].unique()))
    every = _with_sources(every, is_measured, colours)
    varying = [axis for axis in varying_axes(every) if axis != style.along]
    beside = style.beside and every.source[~is_measured].nunique(dropna=False) > 1
    colour_axis = _colour_axis(every, varying, style, beside)
    graphs = every.assign(home=_homes(every, is_measured, colour_axis, beside))
    if colour_axis:
        distinct = colours.most_distinct(colour_axis, ordered_values(graphs, colour_axis))
        graphs = keeping(graphs, colour_axis, distinct)
    faceted = ["home", *(axis for axis in varying if axis != colour_axis)]
    graphs, facets = few_facets(graphs, faceted, most_facets)

    chosen = left_out(every if whole is None else whole, graphs)
    if (count := every.source.nunique()) > graphs.source.nunique():
        chosen.append(f"{graphs.source.nunique()} of your {count} networks")
    graphs, first = _few_rows(graphs, np.bincount(graph_of_row, minlength=len(every)))
    if first:
        chosen.append(f"the first {first:,} graphs of each series")
    note = f"Shown: {'; '.join(chosen)}. The table has the rest." if chosen else ""

    graphs, looks, labels = _with_series(graphs, colours, colour_axis, style.along)
    is_shown = np.isin(graph_of_row, graphs.index)
    of_row = graphs[["series_id", "grouped", *ENDINGS]].loc[graph_of_row[is_shown]]
    rows = table[is_shown].drop(columns=["network"]).reset_index(drop=True)
    rows = rows.join(of_row.reset_index(names="graph_id"))
    if style.sized:
        labels = _with_sizes(labels, rows)
    constant = [axis for axis in style.stated if axis not in (*varying, style.along)]
    return Layout(
        [
            (
                describe(facet, faceted),
                rows[rows.graph_id.isin(graphs.index[within(graphs, facet)])],
            )
            for facet in facets
        ],
        looks,
        labels,
        colour_axis,
        _title(graphs, constant),
        [note, endings_note(graphs)],
    )


def _with_sources(graphs: pd.DataFrame, is_measured: pd.Series, colours: Colours) -> pd.DataFrame:
    """Add the label and look of each user's network, or of its group. The model has neither."""
    named = [
        (colours.measured if measured else colours.networks).get(name, (None, None))
        for name, measured in zip(graphs.network.tolist(), is_measured.tolist(), strict=True)
    ]
    graphs = graphs.assign(
        source=pd.Series([label for label, _ in named], dtype=object),
        look=pd.Series([look for _, look in named], dtype=object),
    )
    sizes = graphs.groupby("source").network.nunique()
    return graphs.assign(grouped=graphs.source.isin(sizes.index[sizes > 1]))


def _colour_axis(
    graphs: pd.DataFrame, varying: list[str], style: Style, beside: bool
) -> str | None:
    """Beside the model, a user's network needs its colour for itself."""
    taken = varying_axes(graphs.dropna(subset="source")) if beside else []
    free = [axis for axis in varying if axis not in taken]
    preferred = [axis for axis in style.colour if axis in free]
    return preferred[0] if preferred else max(free, key=lambda a: graphs[a].nunique(), default=None)


def _homes(
    graphs: pd.DataFrame, is_measured: pd.Series, colour_axis: str | None, beside: bool
) -> pd.Series:
    """Whose facets each graph is in. One with no home is in them all."""
    if beside or not colour_axis or graphs.source[~is_measured].isna().all():
        return pd.Series(None, graphs.index, object)
    own = graphs.source.where(graphs[colour_axis].notna(), _YOURS)
    return own.where(graphs.source.notna(), _MODEL).mask(is_measured)


def _few_rows(graphs: pd.DataFrame, rows_of_graph: np.ndarray) -> tuple[pd.DataFrame, int | None]:
    """The first graphs of each point that fit in MOST_ROWS, and their number if that is not all."""
    place = graphs.groupby(["source", *AXIS], dropna=False).cumcount().to_numpy()
    rows_up_to = np.bincount(place, rows_of_graph[graphs.index]).cumsum()
    first = max(int((rows_up_to <= MOST_ROWS).sum()), 1)
    return graphs[place < first], first if first < len(rows_up_to) else None


def _with_series(
    graphs: pd.DataFrame, colours: Colours, colour_axis: str | None, along: str | None
) -> tuple[pd.DataFrame, dict[int, Look], dict[int, str]]:
    """Add `series_id`, and give each a look and a label. By default, the model has α's look."""
    axis = colour_axis or "alpha"
    by_value = graphs[axis].notna() & (axis != along)
    by_value &= graphs.source.isna() | graphs.home.notna()
    graphs = graphs.assign(value=graphs[axis].where(by_value), own=graphs.source.mask(by_value))
    graphs = graphs.assign(series_id=numbered(graphs, ["own", "value"]))
    values = ordered_values(graphs[by_value], axis)
    among_others = graphs.own.notna().any()
    entries = []
    for first in graphs.drop_duplicates("series_id").to_dict("records"):
        if not pd.isna(first["own"]):
            order, look, label = len(values), first["look"], first["own"]
        elif pd.isna(first["value"]):
            order, look, label = 0, {"color": INK, "marker": "o"}, "model" if among_others else ""
        else:
            order, look = values.index(first[axis]), colours.of_value(axis, first[axis])
            label = describe(first, [axis]) if colour_axis or among_others else ""
            if among_others and graphs.source[by_value].isna().all():
                label = f"model, {label}"
        entries.append((order, label, first["series_id"], look))
    entries.sort(key=lambda entry: entry[:3])
    looks = {series: look for _, _, series, look in entries}
    return graphs, looks, {series: label for _, label, series, _ in entries}


def _with_sizes(labels: dict[int, str], rows: pd.DataFrame) -> dict[int, str]:
    """A series whose graphs differ much in size has no one size to state."""
    sized = dict(labels)
    for series, sizes in rows.drop_duplicates("graph_id").groupby("series_id").neurons:
        if sizes.quantile(0.9) <= 1.5 * sizes.quantile(0.1):
            neurons = sizes.mean()
            size = f"N ≈ {neurons / 1000:.0f}k" if neurons >= 2000 else f"N ≈ {neurons:.0f}"
            sized[series] = f"{labels[series]} ({size})" if labels[series] else size
    return sized


def _title(graphs: pd.DataFrame, constant: list[str]) -> str:
    """What the model's graphs have in common; without any, what all the others have."""
    model = graphs[graphs.source.isna()]
    described = model if len(model) else graphs
    if described.empty:
        return ""
    title = describe(described.iloc[0], [a for a in constant if described[a].notna().all()])
    return f"Model at {title}" if title and len(described) < len(graphs) else title
