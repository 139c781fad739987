"""Share a table's graphs out among colours and facets, of which there are only so many.

A facet is a set of panels. Within it, a series holds the replicates of one point, or a group of
users' networks: nothing else is ever averaged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from spikeflow.figures.colours import Colours
from spikeflow.figures.facets import few_facets, keeping, within
from spikeflow.figures.graphs import ENDINGS, endings_note, graphs_of, numbered
from spikeflow.figures.parameters import (
    AXIS,
    STATED,
    alternatives,
    describe,
    family,
    is_mixed,
    left_out,
    ordered_values,
    symbol,
    varying_axes,
)
from spikeflow.figures.style import INK, Look

MOST_ROWS = 600_000
# Two values of `home`, which sort before any name.
_MODEL, _YOURS = " model", " your networks"


@dataclass(frozen=True)
class Style:
    """What a figure asks of its layout."""

    colour: Sequence[str] | None = ("alpha",)  # those it would rather colour by; None for no colour
    along: str | tuple[str, ...] = ()  # the parameters that change within a panel
    beside: bool = False  # users' networks share the model's panels
    sized: bool = False  # the legend gives the number of neurons
    stated: Sequence[str] = STATED  # named in the title if they do not vary
    most_facets: int = 12
    among_others: bool = False  # more will be drawn, so the legend must name the model

    @property
    def within_panel(self) -> tuple[str, ...]:
        """`along`, however it was given."""
        return (self.along,) if isinstance(self.along, str) else self.along or ()


@dataclass(frozen=True)
class Layout:
    """Rows gain `graph_id`, `series_id` (a key of `looks`), `grouped` and the ENDINGS."""

    facets: list[tuple[str, pd.DataFrame]]  # titles and rows
    graphs: pd.DataFrame  # by `graph_id`
    looks: dict[int, Look]
    labels: dict[int, str]
    colour_axis: str | None
    title: str
    constant: list[str]  # the parameters that the title may state
    left_out: str

    @property
    def notes(self) -> list[str]:
        """What is not shown, and how the runs ended."""
        return [self.left_out, endings_note(self.graphs)]

    def pages(self) -> list[Layout]:
        """A layout for each facet, whose title joins the figure's."""
        pages = []
        for title, rows in self.facets:
            graphs = self.graphs[self.graphs.index.isin(rows.graph_id)]
            present = set(graphs.series_id)
            pages.append(
                replace(
                    self,
                    facets=[("", rows)],
                    graphs=graphs,
                    labels={s: label for s, label in self.labels.items() if s in present},
                    title="; ".join(filter(None, [title, _title(graphs, self.constant)])),
                )
            )
        return pages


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
    varying = [axis for axis in varying_axes(every) if axis not in style.within_panel]
    beside = style.beside and every.source[~is_measured].nunique(dropna=False) > 1
    coloured = _coloured_axes(every, varying, style, beside)
    graphs = every.assign(home=_homes(every, is_measured, coloured, style, beside))
    for axis in coloured:
        graphs = keeping(graphs, axis, colours.most_distinct(axis, ordered_values(graphs, axis)))
    faceted = ["home", *(axis for axis in varying if axis not in coloured)]
    variants = _variants(graphs, faceted[1:])
    graphs, facets = few_facets(
        graphs.assign(**variants), [*faceted, *variants], min(most_facets, style.most_facets)
    )

    chosen = left_out(every if whole is None else whole, graphs)
    if every.source.nunique() > graphs.source.nunique():
        chosen.append(f"{graphs.network.nunique()} of your {every.network.nunique()} networks")
    graphs, first = _few_rows(graphs, np.bincount(graph_of_row, minlength=len(every)))
    if first:
        chosen.append(f"the first {first:,} graphs of each series")

    graphs, looks, labels = _with_series(graphs, colours, coloured, style)
    is_shown = np.isin(graph_of_row, graphs.index)
    of_row = graphs[["series_id", "grouped", *ENDINGS]].loc[graph_of_row[is_shown]]
    rows = table[is_shown].drop(columns=["network"]).reset_index(drop=True)
    rows = rows.join(of_row.reset_index(names="graph_id"))
    if style.sized:
        labels = _with_sizes(labels, rows)
    constant = [a for a in style.stated if a not in (*varying, *style.within_panel)]
    return Layout(
        [
            (
                describe(facet, faceted),
                rows[rows.graph_id.isin(graphs.index[within(graphs, facet)])],
            )
            for facet in facets
        ],
        graphs,
        looks,
        labels,
        next((axis for axis in coloured if axis != "law"), coloured[0] if coloured else None),
        _title(graphs, constant, style.among_others),
        constant,
        f"Shown: {'; '.join(chosen)}. The table has the rest." if chosen else "",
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


def _coloured_axes(
    graphs: pd.DataFrame, varying: list[str], style: Style, beside: bool
) -> list[str]:
    """One parameter and its family. Beside the model, a user's network needs its colour itself."""
    taken = varying_axes(graphs.dropna(subset="source")) if beside else []
    free = [axis for axis in varying if axis not in taken]
    if style.colour is None or not free:
        return []
    preferred = [axis for wanted in style.colour for axis in family(wanted) if axis in free]
    chosen = preferred[0] if preferred else max(free, key=lambda axis: graphs[axis].nunique())
    return [axis for axis in family(chosen) if axis in free]


def _homes(
    graphs: pd.DataFrame, is_measured: pd.Series, coloured: list[str], style: Style, beside: bool
) -> pd.Series:
    """Whose facets each graph is in. One with no home is in them all."""
    if style.colour is None and graphs.source.notna().any():
        return graphs.source.where(graphs.source.notna(), _MODEL)
    if beside or not coloured or graphs.source[~is_measured].isna().all():
        return pd.Series(None, graphs.index, object)
    own = graphs.source.where(graphs[coloured].notna().any(axis=1), _YOURS)
    return own.where(graphs.source.notna(), _MODEL).mask(is_measured)


def _variants(graphs: pd.DataFrame, faceted: list[str]) -> dict[str, pd.Series]:
    """Columns that say which of two alternatives a graph has. Without them, a graph cut by θ
    would count as merely lacking `keep`, and join the facet of every `keep`."""
    pairs = dict.fromkeys(tuple(alternatives(axis)) for axis in faceted if is_mixed(graphs, axis))
    return {
        f"has_{second}": graphs[second]
        .notna()
        .astype(float)
        .where(graphs[first].notna() | graphs[second].notna())
        for first, second in pairs
    }


def _few_rows(graphs: pd.DataFrame, rows_of_graph: np.ndarray) -> tuple[pd.DataFrame, int | None]:
    """The first graphs of each point that fit in MOST_ROWS, and their number if that is not all."""
    place = graphs.groupby(["source", *AXIS], dropna=False).cumcount().to_numpy()
    rows_up_to = np.bincount(place, rows_of_graph[graphs.index]).cumsum()
    first = max(int((rows_up_to <= MOST_ROWS).sum()), 1)
    return graphs[place < first], first if first < len(rows_up_to) else None


def _with_series(
    graphs: pd.DataFrame, colours: Colours, coloured: list[str], style: Style
) -> tuple[pd.DataFrame, dict[int, Look], dict[int, str]]:
    """Add `series_id`, and give each a look and a label. By default, the model has α's look."""
    axes = coloured or [axis for axis in ["alpha"] if axis not in style.within_panel]
    by_value = graphs[axes].notna().any(axis=1) & (graphs.source.isna() | graphs.home.notna())
    keys = graphs[axes].where(by_value, axis=0).assign(own=graphs.source.mask(by_value))
    keys["series_id"] = numbered(keys, ["own", *axes])
    values = {axis: ordered_values(keys, axis) for axis in axes}
    among_others = style.among_others or keys.own.notna().any()
    is_only_model = graphs.source[by_value].isna().all()
    entries = []
    for first in keys.drop_duplicates("series_id").to_dict("records"):
        given = [axis for axis in axes if not pd.isna(first[axis])]
        if not pd.isna(first["own"]):
            order, label = (len(axes), 0), first["own"]
            look = graphs.look[graphs.source == label].iloc[0]
        elif not given:
            order, look = (-1, 0), {"color": INK, "marker": "o"}
            label = "model" if among_others else f"no {symbol(coloured[-1])}" if coloured else ""
        else:
            axis = given[-1]
            order = axes.index(axis), values[axis].index(first[axis])
            look = colours.of_value(axis, first[axis])
            label = describe(first, axes) if coloured or among_others else ""
            if among_others and is_only_model:
                label = f"model, {label}"
        entries.append((order, label, first["series_id"], look))
    entries.sort(key=lambda entry: entry[:3])
    looks = {series: look for _, _, series, look in entries}
    labels = {series: label for _, label, series, _ in entries}
    return graphs.assign(series_id=keys.series_id), looks, labels


def _with_sizes(labels: dict[int, str], rows: pd.DataFrame) -> dict[int, str]:
    sized = dict(labels)
    for series, sizes in rows.drop_duplicates("graph_id").groupby("series_id").neurons:
        size = size_label(sizes)
        sized[series] = f"{labels[series]} ({size})" if labels[series] else size
    return sized


def size_label(sizes: pd.Series) -> str:
    """The number of neurons in some graphs: exact, typical, or a range if they differ much."""

    def rounded(neurons: float) -> str:
        return f"{neurons / 1000:.0f}k" if neurons >= 2000 else f"{neurons:.0f}"

    if len(sizes) and sizes.min() == sizes.max() < 10_000:
        return f"N = {sizes.max():,.0f}"
    if sizes.quantile(0.9) <= 1.5 * sizes.quantile(0.1):
        return f"N ≈ {rounded(sizes.mean())}"
    return f"N = {rounded(sizes.min())} to {rounded(sizes.max())}"


def _title(graphs: pd.DataFrame, constant: list[str], among_others: bool = False) -> str:
    """What the model's graphs have in common; without any, what all the others have."""
    model = graphs[graphs.source.isna()]
    described = model if len(model) else graphs
    if described.empty:
        return ""
    title = describe(described.iloc[0], [a for a in constant if described[a].notna().all()])
    return (
        f"Model at {title}" if title and (among_others or len(described) < len(graphs)) else title
    )
