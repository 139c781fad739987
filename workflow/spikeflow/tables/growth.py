"""The law of growth of each series of sizes in a sweep, beside the theory's."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import ndtri

from spikeflow.analyses.growth import COLUMNS, POWER_LAW, POWER_OF_LOGARITHM, fit_growth
from spikeflow.basics.amounts import as_count
from spikeflow.basics.arrow import FLOAT, INT, TEXT, Row, columns, table_of
from spikeflow.basics.shapes import SHAPES, room_in
from spikeflow.storage.schemas import AXIS_COLUMNS

GROWTH = columns(
    AXIS_COLUMNS, COLUMNS, sizes_left_out=INT, predicted_law=TEXT, predicted_exponent=FLOAT
)
LEAST_REACHABLE = 0.9  # below this share of pairs, the average describes only fragments


class Series(NamedTuple):
    """The graphs that differ only in size and replicate."""

    point: Row  # the axes, with None for that of size
    graphs: Row  # the arguments of `fit_growth`
    left_out: int  # sizes


def growth_table(runs: pd.DataFrame) -> pa.Table:
    """Three rows for each series of generated networks, one for each law."""
    rows = []
    for series in series_of(runs):
        predicted, exponent = prediction(series.point)
        for row in fit_growth(**series.graphs).to_pylist():
            row |= {"sizes_left_out": series.left_out, "predicted_law": predicted}
            if row["growth_law"] == predicted:
                row["predicted_exponent"] = exponent
            if series.left_out:
                count = as_count(series.left_out, "size")
                row["reason"] += f"; {count} left out as disconnected or too small"
            rows.append(series.point | row)
    return table_of(GROWTH, rows)


def series_of(runs: pd.DataFrame) -> Iterator[Series]:
    """Size is set by `neuron_count` where there is one, and otherwise by `radius`."""
    runs = runs[runs.network.isna()]
    is_counted = runs.neuron_count.notna()
    for axis, graphs in (("radius", runs[~is_counted]), ("neuron_count", runs[is_counted])):
        others = [name for name in AXIS_COLUMNS.names if name != axis]
        for values, own in graphs.groupby(others, dropna=False, sort=False):
            point = {n: None if pd.isna(v) else v for n, v in zip(others, values, strict=True)}
            yield _series(point | {axis: None}, own, axis)


def _series(point: Row, graphs: pd.DataFrame, axis: str) -> Series:
    """A size goes whole or not at all: its connected replicates alone would be a biased sample."""
    graphs = graphs.assign(size=graphs[axis])
    if axis == "radius":
        # A chance excess of neurons makes a network denser and not wider, so it is no growth.
        room = graphs.radius.map(lambda radius: room_in(point["geometry"], radius))
        graphs = graphs.assign(neurons=point["density"] * room)
    is_usable = (graphs.reachable_share >= LEAST_REACHABLE) & graphs.average_path_length.notna()
    is_usable &= (graphs.neurons > 1) & ((graphs.radius > 1) | (axis != "radius"))
    unusable = graphs["size"][~is_usable].unique()
    graphs = graphs[~graphs["size"].isin(unusable)]
    width = (graphs.average_path_length_high - graphs.average_path_length_low).to_numpy(float)
    arguments = {
        "neurons": graphs.neurons.to_numpy(float),
        "average_path_length": graphs.average_path_length.to_numpy(float),
        "radius": graphs.radius.to_numpy(float) if axis == "radius" else None,
        "sampling_error": np.nan_to_num(width) / (2 * ndtri(0.975)),
    }
    return Series(point, arguments, len(unusable))


def prediction(point: dict[str, Any]) -> tuple[str | None, float | None]:
    """The law and exponent of long-range percolation, as the radius grows at a fixed density. It
    is for the structural network, of which the graph at θ = 1 has nearly every synapse."""
    if point["radius"] is not None or point["threshold"] is None or point["threshold"] > 1:
        return None, None
    dimension = SHAPES[point["geometry"]].dimension
    if point["law"] == "exponential":
        return POWER_LAW, 1 / dimension
    decay = -point["alpha"]
    if decay < dimension:
        return "bounded", None
    if decay == dimension:
        return "logarithm_over_its_logarithm", None
    if decay < 2 * dimension:
        return POWER_OF_LOGARITHM, 1 / math.log2(2 * dimension / decay)
    # At twice the dimension the exponent depends on the density, and has no known formula.
    return POWER_LAW, None if decay == 2 * dimension else 1 / dimension
