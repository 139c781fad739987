"""Run a user's function, and make a table of what it returns."""

import random
import runpy
import traceback
from collections.abc import Mapping
from functools import cache
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import scipy.sparse as sp

from spikeflow.basics.arrow import FLOAT, TEXT, columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.jobs.task import Task
from spikeflow.storage.schemas import POINT


def measure_with(task: Task, arguments: dict[str, Any]) -> pa.Table:
    """Every number is stored as a float, so that all graphs give the same columns."""
    file, signature = task.stage.users_file, task.stage.signature
    assert file and signature
    for name, value in arguments.items():
        if sp.issparse(value):  # a product of Booleans would count nothing
            arguments[name] = value.astype(np.int64)
    try:
        function = _names_in(file)[signature.function]
        # Libraries such as NetworkX draw from these, if they are given no seed.
        random.seed(task.seed)
        np.random.seed(task.seed % 2**32)  # noqa: NPY002
        returned = function(**arguments)
    except MemoryError:
        raise
    except (Exception, SystemExit) as error:
        traceback.print_exc()
        lines = [
            f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(file)
        ]
        place = f"{file}, line {lines[-1]}" if lines else file
        raise InputError(f"{place}: {type(error).__name__}: {error}") from None
    try:
        return table_from(returned, task.stage.name)
    except ValueError as error:
        raise InputError(f"{file}: {signature.function}() returned {error}") from None


def table_from(returned: Any, name: str) -> pa.Table:
    """One row from a number or a dict of numbers; several from arrays, or from a table."""
    if isinstance(returned, pa.Table):
        returned = returned.to_pandas()
    if isinstance(returned, pd.DataFrame):
        returned = dict((returned.reset_index() if any(returned.index.names) else returned).items())
    elif isinstance(returned, pd.Series):
        returned = returned.to_dict()
    if not isinstance(returned, Mapping):
        index = {"index": np.arange(len(returned))} if np.ndim(returned) == 1 else {}
        returned = index | {name: returned}
    elif returned and all(isinstance(key, Real) for key in returned):  # as NetworkX gives
        returned = {"index": list(returned), name: list(returned.values())}
    data = {str(key): np.asarray(value, object) for key, value in returned.items()}
    for key, values in data.items():
        if key in POINT.names:
            raise ValueError(f"`{key}`, which is the name of a parameter; give it another")
        if values.ndim > 1:
            raise ValueError(f"`{key}` with shape {values.shape}; give one dimension at most")
    if len(lengths := {len(values) for values in data.values() if values.ndim}) > 1:
        raise ValueError(f"arrays of different lengths: {', '.join(map(str, sorted(lengths)))}")
    rows = lengths.pop() if lengths else 1
    typed = {key: _column(key, np.broadcast_to(values, rows)) for key, values in data.items()}
    schema = columns(**{key: TEXT if isinstance(typed[key], list) else FLOAT for key in typed})
    return table_of(schema, typed)


def _column(key: str, values: np.ndarray) -> np.ndarray | list[str | None]:
    known = values[~pd.isna(values)]
    kinds = set(map(type, known))
    if all(issubclass(kind, Real | np.bool_) for kind in kinds):
        return np.where(pd.isna(values), np.nan, values).astype(float)
    if all(issubclass(kind, str) for kind in kinds):
        return [value if isinstance(value, str) else None for value in values]
    found = " and ".join(sorted(kind.__name__ for kind in kinds))
    raise ValueError(f"`{key}` as {found}; give numbers, or text")


@cache
def _names_in(file: Path) -> dict[str, Any]:
    return runpy.run_path(str(file), run_name=file.stem)
