"""Declare the columns of an Arrow table, and fill them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyarrow as pa

Row = dict[str, Any]
INT, FLOAT, TEXT, BOOL = pa.int64(), pa.float64(), pa.string(), pa.bool_()


def columns(*shared: pa.Schema, **own: pa.DataType) -> pa.Schema:
    """A schema of the shared columns, then its own."""
    return pa.schema([*(field for schema in shared for field in schema), *own.items()])


def table_of(schema: pa.Schema, data: Mapping[str, Any] | list[dict[str, Any]]) -> pa.Table:
    """A table from its columns, or from rows, in which a missing key is a missing value."""
    if isinstance(data, list):
        data = {name: [row.get(name) for row in data] for name in schema.names}
    return pa.table([_array(data[field.name], field.type) for field in schema], schema=schema)


def conformed(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """The schema's columns, of which those that the table lacks are missing values."""
    known = dict(zip(table.column_names, table.columns, strict=True))
    found = [known.get(field.name, pa.nulls(len(table))).cast(field.type) for field in schema]
    return pa.table(found, schema=schema)


def _array(values: Any, kind: pa.DataType) -> pa.Array:
    if isinstance(values, np.ndarray) and values.dtype.kind in "iu":
        values = values.astype(str(kind), copy=False)
    if isinstance(values, list) and kind == pa.string():
        values = [value if value is None else str(value) for value in values]
    return pa.array(values, kind, from_pandas=True)  # NaN is a missing value
