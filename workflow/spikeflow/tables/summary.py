"""Means over replicates, with confidence intervals."""

import math
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.arrow import Row, table_of
from spikeflow.storage.schemas import AXIS_COLUMNS, SUMMARY
from spikeflow.tables.intervals import statistics_of
from spikeflow.tables.readable import MOST_ROWS, without_constants, write_readable
from spikeflow.tables.text import rounded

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
# For people, the measures that the sweep is about come first.
_FIRST = ("neurons", "average_path_length", "diameter", "clustering")
_SHOWN = (*_FIRST, *(name for name in _MEASURES if name not in _FIRST))


def summary_table(runs: pd.DataFrame) -> pa.Table:
    """A row for each point and measure, over the replicates that have a value. The interval is
    Student's 95% interval for the mean, and missing for fewer than two values."""
    point = runs.groupby(AXIS_COLUMNS.names, dropna=False, sort=False).ngroup().to_numpy()
    first_runs = runs[AXIS_COLUMNS.names].iloc[np.unique(point, return_index=True)[1]]
    values = runs[list(_MEASURES)].astype(float).groupby(point)
    exact = runs.paths_exact.astype("boolean").groupby(point).all().to_numpy(bool)
    # Each point is repeated once for every measure.
    point_of_row, measure_of_row = np.divmod(
        np.arange(len(first_runs) * len(_MEASURES)), len(_MEASURES)
    )
    points = pa.Table.from_pandas(first_runs, AXIS_COLUMNS, preserve_index=False)
    statistics = {
        "measure": pa.array(_MEASURES).take(measure_of_row),
        **statistics_of(values),
        "estimated": ~exact[point_of_row]
        & (measure_of_row == _MEASURES.index("average_path_length")),
    }
    own = pa.schema([SUMMARY.field(name) for name in statistics])
    columns = points.take(point_of_row).columns + table_of(own, statistics).columns
    return pa.table(columns, schema=SUMMARY)


def write_summary(stem: Path, summary: pa.Table) -> None:
    """Write the summary for people, as HTML."""
    table, notes = summary_by_point(summary, MOST_ROWS)
    write_readable(stem, table, f"Means over the replicates of each point. {notes}", "html")


def summary_by_point(summary: pa.Table, most: int) -> tuple[pa.Table, str]:
    """A row for each of the first points, with its measures as text, and how to read them."""
    own_rows = {name: summary.filter(pc.field("measure") == name) for name in _SHOWN}
    points = own_rows["neurons"].select(AXIS_COLUMNS.names)
    varying, constants = without_constants(points)
    by_measure = {
        name: rows[:most].drop_columns(AXIS_COLUMNS.names).to_pylist()
        for name, rows in own_rows.items()
        if len(rows)
    }
    counts = [row["replicates"] for row in by_measure.get("neurons", [])]
    shown = {name: varying[name][:most] for name in varying.column_names}
    shown["replicates"] = pa.array(counts, pa.int64())
    for name, own in by_measure.items():
        shown[name] = pa.array(list(map(_with_interval, own, counts, strict=True)), pa.string())
    cells = "".join(cell for name in by_measure for cell in shown[name].to_pylist())
    marks = {
        "±": "± is half the width of Student's 95% confidence interval.",
        "≈": "≈ marks an estimate from sampled paths.",
        "n =": "n counts the replicates that have a value, if not all do.",
    }
    notes = [note for mark, note in marks.items() if mark in cells]
    notes.append("Synapses are those of the network, and edges those of its spike-flow graph.")
    if len(points) > most:
        notes.append(f"These are the first {most:,} of {len(points):,} points.")
    return pa.table(shown), " ".join(notes) + constants


def _with_interval(row: Row, replicates: int) -> str:
    """The mean has no more decimals than two digits of its interval need."""
    if row["mean"] is None:
        return ""
    text = rounded(row["mean"], 4)
    if row["ci_high"] is not None:
        half = row["ci_high"] - row["mean"]
        if 1e-6 < half < 1e15:
            decimals = max(1 - math.floor(math.log10(half)), 0)
            text = f"{row['mean']:,.{decimals}f} ± {half:,.{decimals}f}".replace("-", "−")
        else:
            text += f" ± {rounded(half, 2)}"
    count = f" (n = {row['replicates']})" * (row["replicates"] < replicates)
    return "≈ " * row["estimated"] + text + count
