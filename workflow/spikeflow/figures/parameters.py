"""The sweep's parameters as figures order, choose and name them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from spikeflow.basics.parameters import AXES
from spikeflow.basics.values import spell

AXIS = {axis.name: axis for axis in AXES}


def varying_axes(table: pd.DataFrame) -> list[str]:
    """The parameters that take more than one value."""
    return [name for name in AXIS if table[name].nunique() > 1]


def as_numbers(column: pd.Series) -> pd.Series:
    """A word among numbers, such as `frozen`, comes after them all."""
    numbers = pd.to_numeric(column, errors="coerce").astype(float)
    return numbers.mask(numbers.isna() & column.notna(), np.inf)


def ordered_values(table: pd.DataFrame, name: str) -> list[Any]:
    """A column's distinct values, rising. As in the paper, α falls."""
    key = as_numbers if name in AXIS and AXIS[name].kind.number else None
    values = table[name].dropna().drop_duplicates()
    return list(values.sort_values(key=key, ascending=name != "alpha"))


def evenly_chosen(values: Any, most: int) -> list[Any]:
    """At most this many of the values, from the first to the last."""
    places = np.linspace(0, len(values) - 1, min(most, len(values))).round().astype(int)
    return [values[place] for place in places]


def nearest(table: pd.DataFrame, axis: str, wanted: float) -> pd.DataFrame:
    """The rows at the value nearest to `wanted`, and those that lack this parameter."""
    distance = (table[axis] - wanted).abs()
    if distance.isna().all():
        return table
    return table[distance.isna() | (table[axis] == table[axis].iloc[distance.argmin()])]


def symbol(axis: str) -> str:
    """The parameter's letter, or else its name."""
    return AXIS[axis].symbol or axis


def axis_label(axis: str) -> str:
    """The parameter's name and letter."""
    return f"{axis} {AXIS[axis].symbol}".strip()


def spelled(value: Any) -> str:
    """A parameter's value, in print."""
    return spell(value).replace("-", "−").replace("inf", "∞")


def describe(row: Mapping[str, Any], names: Sequence[str]) -> str:
    """The row's values in these columns. A word stands alone."""
    return ", ".join(
        f"{symbol(name)} = {spelled(row[name])}"
        if name in AXIS and AXIS[name].kind.number
        else row[name].strip()
        for name in names
        if not pd.isna(row[name])
    )


def left_out(whole: pd.DataFrame, shown: pd.DataFrame) -> list[str]:
    """A phrase for each parameter of which only some values are shown."""
    phrases = []
    for axis in AXIS:
        if (count := whole[axis].nunique()) > shown[axis].nunique():
            values = ", ".join(map(spelled, ordered_values(shown, axis))) or "none"
            phrases.append(f"{symbol(axis)} = {values} (of {count:,} values)")
    return phrases
