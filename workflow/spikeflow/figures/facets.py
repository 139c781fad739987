"""Choose the facets of a figure: the combinations of values that get panels of their own."""

from typing import Any

import numpy as np
import pandas as pd

from spikeflow.figures.parameters import AXIS, evenly_chosen, ordered_values


def keeping(graphs: pd.DataFrame, name: str, values: list[Any]) -> pd.DataFrame:
    """The graphs that have one of these values, or none at all."""
    return graphs[graphs[name].isna() | graphs[name].isin(values)]


def within(graphs: pd.DataFrame, facet: dict[str, Any]) -> np.ndarray:
    """A graph that lacks a parameter is shown at each of its values."""
    inside = np.ones(len(graphs), bool)
    for name, value in facet.items():
        inside &= (graphs[name].isna() | (graphs[name] == value)).to_numpy()
    return inside


def few_facets(
    graphs: pd.DataFrame, faceted: list[str], most: int
) -> tuple[pd.DataFrame, list[dict[str, Any]]]:
    """Take values from the parameter that has most, until the facets fit. Columns that are no
    parameter, such as the one that tells users' networks apart, lose their values last."""
    combinations = graphs[faceted].drop_duplicates()
    counts = {name: min(combinations[name].nunique(), most) for name in faceted}
    while True:
        kept = combinations
        for name, count in counts.items():
            kept = keeping(kept, name, evenly_chosen(ordered_values(kept, name), count))
        name = max(faceted[::-1], key=lambda n: counts[n] if n in AXIS else min(counts[n], 1.5))
        # Finding the facets takes quadratic time, so it waits until there is hope.
        if counts[name] <= 1 or len(kept) <= 4 * most:
            facets = _facets(kept)
            if counts[name] <= 1 or len(facets) <= most:
                break
        counts[name] -= 1
    for name in faceted:
        graphs = keeping(graphs, name, ordered_values(kept, name))
    return graphs, facets


def _facets(combinations: pd.DataFrame) -> list[dict[str, Any]]:
    """In order, the combinations that are not shown within another."""
    for name in combinations.columns[::-1]:
        rank = {value: place for place, value in enumerate(ordered_values(combinations, name))}
        ranks = combinations[name].map(rank).astype(float)
        combinations = combinations.iloc[np.argsort(ranks.to_numpy(), kind="stable")]
    records = combinations.to_dict("records")
    given = [{item for item in record.items() if not pd.isna(item[1])} for record in records]
    return [
        record
        for record, values in zip(records, given, strict=True)
        if not any(values < other for other in given)
    ] or [dict.fromkeys(combinations.columns)]
