"""The tables of a user's own measure."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from spikeflow.basics.arrow import FLOAT, TEXT, columns
from spikeflow.basics.errors import InputError
from spikeflow.storage.schemas import AXIS_COLUMNS, POINT, SUMMARY
from spikeflow.tables.intervals import statistics_of

_STATISTICS = ["measure", "replicates", "mean", "sd", "ci_low", "ci_high"]


def measure_schema(name: str, files: Iterable[Path]) -> pa.Schema:
    """Every column that some graph has. A column without values is stored as numbers."""
    kinds: dict[str, pa.DataType] = {}
    for file in files:
        for field in pq.read_schema(file):
            kinds[field.name] = TEXT if TEXT in (field.type, kinds.get(field.name)) else FLOAT
    if FLOAT not in kinds.values():
        raise InputError(f"the measure {name} returned no numbers, for any graph")
    return pa.schema(kinds)


def measure_summary(table: pa.Table) -> pa.Table:
    """A row for each point and numeric column. If a graph has several rows, replicates are matched
    on the first column."""
    frame, own = table.to_pandas(), table.schema.names[len(POINT) :]
    matched = own[:1] if len(own) > 1 and frame.duplicated(POINT.names).any() else []
    numbers = [name for name in own[len(matched) :] if table.schema.field(name).type == FLOAT]
    keys = [*AXIS_COLUMNS.names, *matched]
    row = frame.groupby(keys, dropna=False, sort=False).ngroup()
    each = frame[numbers].groupby([row, frame.replicate.fillna(0)]).mean().groupby(level=0)
    firsts = np.unique(row, return_index=True)[1]
    values = {"measure": np.tile(numbers, len(firsts))} | statistics_of(each)
    statistics = pa.Table.from_pandas(
        pd.DataFrame(values),
        columns(**{name: SUMMARY.field(name).type for name in _STATISTICS}),
    )
    shared = table.select(keys).take(firsts.repeat(len(numbers)))
    names = [f"{key}_" if key in _STATISTICS else key for key in keys] + _STATISTICS
    return pa.table([*shared.columns, *statistics.columns], names)
