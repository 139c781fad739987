"""Means over replicates, with confidence intervals."""

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy.special import stdtrit

from spikeflow.basics.arrow import table_of
from spikeflow.storage.schemas import AXIS_COLUMNS, SUMMARY

_MEASURES = (
    "neurons",
    "synapses",
    "flow_synapses",
    "edge_density",
    "iterations_run",
    "transfers",
    "energy",
    "components",
    "largest_component",
    "reachable_share",
    "average_path_length",
    "diameter",
    "clustering",
    "clustering_closed",
)


def summary_table(runs: pd.DataFrame) -> pa.Table:
    """A row for each point and measure, over the replicates that have a value. The interval is
    Student's 95% interval for the mean, and missing for fewer than two values."""
    point = runs.groupby(AXIS_COLUMNS.names, dropna=False, sort=False).ngroup().to_numpy()
    first_runs = runs[AXIS_COLUMNS.names].iloc[np.unique(point, return_index=True)[1]]
    values = runs[list(_MEASURES)].astype(float).groupby(point)
    count, mean, sd = (
        each.to_numpy().ravel() for each in (values.count(), values.mean(), values.std())
    )
    half_width = stdtrit(count - 1, 0.975) * sd / np.sqrt(count)
    exact = runs.paths_exact.astype("boolean").groupby(point).all().to_numpy(bool)
    # Each point is repeated once for every measure.
    point_of_row, measure_of_row = np.divmod(np.arange(len(count)), len(_MEASURES))
    points = pa.Table.from_pandas(first_runs, AXIS_COLUMNS, preserve_index=False)
    statistics = {
        "measure": pa.array(_MEASURES).take(measure_of_row),
        "replicates": count,
        "mean": mean,
        "sd": sd,
        "ci_low": mean - half_width,
        "ci_high": mean + half_width,
        "estimated": ~exact[point_of_row]
        & (measure_of_row == _MEASURES.index("average_path_length")),
    }
    own = pa.schema([SUMMARY.field(name) for name in statistics])
    columns = points.take(point_of_row).columns + table_of(own, statistics).columns
    return pa.table(columns, schema=SUMMARY)
