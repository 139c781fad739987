"""Means over replicates, with confidence intervals."""

import pandas as pd
from scipy.special import stdtrit

from spikeflow.basics.arrow import Row
from spikeflow.storage.schemas import AXIS_COLUMNS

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


def confidence_interval(values: pd.DataFrame) -> tuple[pd.Series, pd.Series]:
    """Student's 95% interval for the mean of each row. NaN for fewer than two values."""
    half_width = stdtrit(values.count(axis=1) - 1, 0.975) * values.sem(axis=1)
    return values.mean(axis=1) - half_width, values.mean(axis=1) + half_width


def summary_rows(runs: pd.DataFrame) -> list[Row]:
    """A row for each point and measure, over the replicates that have a value."""
    rows = []
    for _, group in runs.groupby(AXIS_COLUMNS.names, dropna=False, sort=False):
        point = {key: None if pd.isna(value) else value for key, value in group.iloc[0].items()}
        values = group[list(_MEASURES)].astype(float).T
        low, high = confidence_interval(values)
        statistics = {
            "replicates": values.count(axis=1),
            "mean": values.mean(axis=1),
            "sd": values.std(axis=1),
        }
        for measure, row in (
            pd.DataFrame(statistics | {"ci_low": low, "ci_high": high}).to_dict("index").items()
        ):
            estimated = measure == "average_path_length" and not group.paths_exact.all()
            rows.append(point | row | {"measure": measure, "estimated": estimated})
    return rows
