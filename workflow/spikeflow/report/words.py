"""Numbers, lists and ranges, as a sentence needs them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from spikeflow.figures.parameters import ordered_values, spelled
from spikeflow.tables.text import rounded, visible

_MOST_VALUES = 13  # as many as the paper has radii
MODELS = {
    "spike_flow": "spike-flow",
    "thinned": "thinned",
    "spatial": "spatial",
    "matching": "matching",
}


def number(value: float) -> str:
    """A measured value."""
    for word, unit in (("billion", 1e9), ("million", 1e6)):
        if unit <= abs(value) < 1e15:
            return f"{rounded(value / unit, 3)} {word}"
    return rounded(value, 3)


def quoted(name: str) -> str:
    """A user's name for something."""
    return f"“{visible(name)}”"


def listed(items: Iterable[str], word: str = "and", most: int | None = None) -> str:
    """Such as "a, b and c", or "a, b and 7 more"."""
    items = list(items)
    if most and len(items) > most + 1:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f" {word} ".join(filter(None, [", ".join(items[:-1]), *items[-1:]]))


def span(values: Any) -> str:
    """From the least to the greatest of some measured values."""
    low, high = number(np.nanmin(values)), number(np.nanmax(values))
    return low if low == high else f"{low} to {high}"


def choices(values: Sequence[Any]) -> str:
    """A parameter's values: each of them, or the rule that they follow, or their range."""
    words = [exact(value) for value in values]
    if len(values) > 4 and all(isinstance(v, int | float) and np.isfinite(v) for v in values):
        steps = np.abs(np.diff(values))
        if np.allclose(steps, steps[0], atol=0):
            return f"{words[0]} to {words[-1]} in steps of {steps[0]:.6g}"
    if len(values) > _MOST_VALUES:
        return f"{words[0]} to {words[-1]} ({len(values):,} values)"
    return listed(words, "or")


def exact(value: Any) -> str:
    """A parameter's value, with all its digits."""
    if str(value).removesuffix(".0").isdecimal() and float(value) >= 10_000:
        return f"{int(value):,}"
    return spelled(value)


def setting(table: pd.DataFrame, axis: str) -> str:
    """The values that were run, in words; empty if the axis applies to no row."""
    return choices(ordered_values(table, axis))


def some_of(count: int, total: int, noun: str) -> str:
    """The subject of a sentence in the past tense, such as "3 of the 8 runs"."""
    if count < total:
        return f"{count:,} of the {total:,} {noun}s"
    return {1: f"the {noun}", 2: f"both {noun}s"}.get(total, f"all {total:,} {noun}s")


def sentence(text: str) -> str:
    """With a capital and a full stop."""
    return f"{text[0].upper()}{text[1:]}."
