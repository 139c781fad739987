"""The range of a measure over a sweep, and how it differs between the ends of each axis."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from spikeflow.figures.parameters import (
    describe,
    longest_axes,
    ordered_values,
    symbol,
    varying_axes,
)
from spikeflow.report.words import exact, number, quoted
from spikeflow.storage.schemas import AXIS_COLUMNS

_MOST_AXES = 3


def range_and_trends(points: pd.DataFrame, name: str) -> str:
    """`points` has the rows of the summary for one measure, which is called `name`."""
    known = points[points["mean"].notna()]
    if known.empty:
        return f"The {name} is not known for any graph."
    low, high = known.loc[known["mean"].idxmin()], known.loc[known["mean"].idxmax()]
    if number(low["mean"]) == number(high["mean"]):
        said = f"The {name} is {number(low['mean'])}"
        if len(known) == 1 and low.sd > 0:
            said += f" (95% interval {number(low.ci_low)} to {number(low.ci_high)})"
        return said + (" at every point that has one." if len(known) > 1 else ".")
    ends = (number(end["mean"]) + _place(end, points) for end in (low, high))
    said = f"The {name} ranges from {' to '.join(ends)}."
    trends = [_trend(known, axis) for axis in longest_axes(known)[:_MOST_AXES]]
    return f"{said} It is {'; '.join(filter(None, trends))}." if any(trends) else said


def how_compared(points: pd.DataFrame) -> str:
    """What a reader must know to weigh `range_and_trends`; empty if nothing is compared."""
    if not longest_axes(points):
        return ""
    said = (
        "Higher and lower compare the two ends of an axis, in each pair of points that agree in "
        "all else; the figures show what lies between. "
    )
    if points.replicates.max() < 2:
        return said + "With one replicate, a small difference may be chance."
    return said + (
        "Values are means over replicates, and a difference counts if it passes Student's t test "
        "at 5%, uncorrected."
    )


def _place(point: pd.Series, points: pd.DataFrame) -> str:
    axes = varying_axes(points)
    words = [describe(point, axes)] if len(axes) <= _MOST_AXES else []
    if points.network.nunique(dropna=False) > 1 and pd.notna(point.network):
        words.insert(0, quoted(point.network))
    return f" ({', '.join(filter(None, words))})" if any(words) else ""


def _trend(points: pd.DataFrame, axis: str) -> str:
    values = ordered_values(points, axis)
    others = [name for name in AXIS_COLUMNS.names if name != axis]
    first, last = (points[points[axis] == value] for value in (values[0], values[-1]))
    pairs = first.merge(last, on=others, suffixes=("", "_last"))
    if pairs.empty:
        return ""
    change, margin = pairs.mean_last - pairs["mean"], _margin(pairs)
    counts = {"higher": (change > margin).sum(), "lower": (change < -margin).sum()}
    counts = {word: count for word, count in counts.items() if count}
    here, there = f"at {symbol(axis)} = {exact(values[-1])}", f"at {exact(values[0])}"
    if not counts:
        return f"not clearly different {here} and {there}"
    (word, count), *opposite = sorted(counts.items(), key=lambda item: -item[1])
    if count == len(pairs):
        return f"{word} {here} than {there}"
    shares = [f"in {count:,} of {len(pairs):,} pairs", *(f"{w} in {c:,}" for w, c in opposite)]
    return f"{word} {here} than {there} ({', but '.join(shares)})"


def _margin(pairs: pd.DataFrame) -> pd.Series:
    """The least difference of two means that passes Student's test; 0 if there can be no test."""
    one, other = pairs.replicates, pairs.replicates_last
    freedom = (one + other - 2).clip(lower=1)
    squares = (one - 1) * pairs.sd.fillna(0) ** 2 + (other - 1) * pairs.sd_last.fillna(0) ** 2
    return stdtrit(freedom, 0.975) * np.sqrt(squares / freedom * (1 / one + 1 / other))
