"""The sweep's parameters as figures order, choose and name them."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from spikeflow.basics.amounts import as_count
from spikeflow.basics.parameters import AXES
from spikeflow.basics.values import spell

AXIS = {axis.name: axis for axis in AXES}
STATED = ("radius", "neuron_count", "alpha", "decay_length", "keep")  # in titles, if they are set
_ALTERNATIVES = (("alpha", "decay_length"), ("density", "neuron_count"), ("threshold", "keep"))


def alternatives(axis: str) -> list[str]:
    """The axis and any that stands in its place, of which a graph has only one."""
    return list(next((pair for pair in _ALTERNATIVES if axis in pair), (axis,)))


def family(axis: str) -> list[str]:
    """The axes that set one thing between them."""
    is_wiring = axis == "law" or "alpha" in alternatives(axis)
    return ["law", *alternatives("alpha")] if is_wiring else alternatives(axis)


def is_mixed(table: pd.DataFrame, axis: str) -> bool:
    """Whether some rows have the axis, and others its alternative."""
    return table[alternatives(axis)].notna().any().sum() > 1


def varying_axes(table: pd.DataFrame) -> list[str]:
    """The parameters that take more than one value, or that give way to an alternative."""
    return [name for name in AXIS if table[name].nunique() > 1 or is_mixed(table, name)]


def longest_axes(table: pd.DataFrame) -> list[str]:
    """The numeric parameters with several values, most first. Among equals, α comes last."""
    counts = {name: table[name].nunique() for name in AXIS if AXIS[name].kind.number}
    swept = [name for name, count in counts.items() if count > 1]
    return sorted(swept, key=lambda name: (-counts[name], name == "alpha"))


def swept_alternatives(table: pd.DataFrame, axis: str) -> list[str]:
    """Of an axis and its alternative, those with several values, or else those that are set."""
    counts = table[alternatives(axis)].nunique()
    return list(counts.index[counts > 1]) or list(counts.index[counts > 0])


def worth_stating(table: pd.DataFrame) -> list[str]:
    """The parameters that titles always state, and those that are not at their default."""
    return [
        name
        for name, axis in AXIS.items()
        if name in STATED or any(spell(v) != spell(axis.default) for v in table[name].dropna()[:1])
    ]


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
    return f"{axis.replace('_', ' ')} {AXIS[axis].symbol}".strip()


def spelled(value: Any) -> str:
    """A parameter's value, in print."""
    return spell(value).replace("-", "−").replace("inf", "∞")


def tick_labels(values: Sequence[Any]) -> list[str]:
    """The values, with no more digits than tell them apart."""
    for digits in range(3, 17):
        labels = [
            spelled(
                float(f"{value:.{digits}g}") if isinstance(value, float) and value % 1 else value
            )
            for value in values
        ]
        if len(set(labels)) == len(labels):
            return labels
    return [spelled(value) for value in values]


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
            phrases.append(f"{symbol(axis)} = {values} (of {as_count(count, 'value')})")
    return phrases
