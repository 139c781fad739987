"""Means over replicates, with confidence intervals."""

import math

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from spikeflow.storage.schemas import AXIS_COLUMNS
from spikeflow.tables.collect import Row

_MEASURES = (
    "neurons",
    "synapses",
    "flow_synapses",
    "edge_density",
    "iterations_run",
    "transfers",
    "energy",
    "components",
    "reachable_share",
    "average_path_length",
    "diameter",
    "clustering",
    "clustering_closed",
)


def confidence_interval(values: pd.Series) -> tuple[float, float]:
    """Student's 95% interval for the mean. NaN for fewer than two values."""
    if len(values) < 2:
        return math.nan, math.nan
    half_width = stdtrit(len(values) - 1, 0.975) * np.std(values, ddof=1) / math.sqrt(len(values))
    return values.mean() - half_width, values.mean() + half_width


def summary_rows(runs: pd.DataFrame) -> list[Row]:
    """A row for each point and measure, over the replicates that have a value."""
    rows = []
    for _, group in runs.groupby(AXIS_COLUMNS.names, dropna=False, sort=False):
        point = {key: None if pd.isna(value) else value for key, value in group.iloc[0].items()}
        for measure in _MEASURES:
            values = group[measure].dropna().astype(float)
            low, high = confidence_interval(values)
            rows.append(
                point
                | {"measure": measure, "replicates": len(values), "mean": values.mean()}
                | {"sd": values.std(), "ci_low": low, "ci_high": high}
                | {"estimated": measure == "average_path_length" and not group.paths_exact.all()}
            )
    return rows
