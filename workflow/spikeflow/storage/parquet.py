"""Parquet files with a declared schema, and a record of where they came from."""

import json
import math
from collections.abc import Mapping
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import spikeflow
from spikeflow.basics.arrow import table_of
from spikeflow.basics.errors import InputError
from spikeflow.storage.atomic import whole_file
from spikeflow.storage.schemas import FORMAT_VERSION

_KEY = b"spikeflow"
# Consecutive synapses have close ends, and the low bytes of a weight are zero.
_ENCODINGS = {
    "source": "DELTA_BINARY_PACKED",
    "target": "DELTA_BINARY_PACKED",
    "weight": "BYTE_STREAM_SPLIT",
}


def write(path: str | Path, schema: pa.Schema, data: Any, **provenance: Any) -> None:
    """Write a table, columns or rows. `provenance` has at least the parameters, with the seed."""
    table = data.cast(schema) if isinstance(data, pa.Table) else table_of(schema, data)
    record = {"format_version": FORMAT_VERSION, **provenance, "versions": _versions()}
    with whole_file(path) as file:
        pq.write_table(
            table.replace_schema_metadata({_KEY: json.dumps(_strict(record))}),
            file,
            compression="zstd",
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
            column_encoding={name: how for name, how in _ENCODINGS.items() if name in schema.names},
        )


def read(path: str | Path, names: list[str] | None = None) -> pa.Table:
    """Read a file that spikeflow wrote, or some of its columns."""
    with _open(path) as file:
        return file.read(names, use_threads=False)


def read_array(path: str | Path, name: str) -> np.ndarray:
    """Read one column of numbers into an array of its own, holding little else in memory."""
    with _open(path) as file:
        values = np.empty(file.metadata.num_rows, str(file.schema_arrow.field(name).type))
        done = 0
        for batch in file.iter_batches(1 << 20, columns=[name], use_threads=False):
            values[done : done + len(batch)] = batch[0].to_numpy(zero_copy_only=False)
            done += len(batch)
    return values


def row_count(path: str | Path) -> int:
    """The number of rows, without reading them."""
    with _open(path) as file:
        return int(file.metadata.num_rows)


def provenance(path: str | Path) -> dict[str, Any]:
    """The parameters, seed, format version and package versions stored in a file."""
    with _open(path) as file:
        return dict(json.loads(file.schema_arrow.metadata[_KEY]))


def _open(path: str | Path) -> pq.ParquetFile:
    file = pq.ParquetFile(pa.OSFile(str(path)), page_checksum_verification=True)
    found = json.loads((file.schema_arrow.metadata or {}).get(_KEY, "{}")).get("format_version")
    if found != FORMAT_VERSION:
        raise InputError(
            f"{path} has format version {found}, and spikeflow {spikeflow.__version__} reads "
            f"version {FORMAT_VERSION}; upgrade spikeflow, or delete the file to have it remade"
        )
    return file


def _strict(value: Any) -> Any:
    """JSON has no infinity, so it is stored as the config spells it."""
    if isinstance(value, Mapping):
        return {key: _strict(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_strict(item) for item in value]
    return "inf" if value == math.inf else value


@cache
def _versions() -> dict[str, str]:
    packages = ("numpy", "scipy", "numba", "pyarrow")
    return {"spikeflow": spikeflow.__version__, **{name: version(name) for name in packages}}
