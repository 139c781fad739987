"""Parquet files with a declared schema, and a record of where they came from."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

import spikeflow
from spikeflow.basics.errors import DamagedFile, InputError
from spikeflow.storage.atomic import whole_file
from spikeflow.storage.schemas import FORMAT_VERSION
from spikeflow.storage.strict_json import dumps

BLOCK = 1 << 20  # rows
_KEY = b"spikeflow"
_WORTH_COMPRESSING = 2048  # bytes
# Consecutive synapses have close ends, and the low bytes of a weight are zero.
_ENCODINGS = {
    pa.field("source", pa.int32()): "DELTA_BINARY_PACKED",
    pa.field("target", pa.int32()): "DELTA_BINARY_PACKED",
    pa.field("weight", pa.float64()): "BYTE_STREAM_SPLIT",
}


def write(path: str | Path, table: pa.Table, **provenance: Any) -> None:
    """`provenance` has at least the parameters, with the seed."""
    small = table.get_total_buffer_size() < _WORTH_COMPRESSING
    write_parts(path, table.schema, [table], provenance, "none" if small else "zstd")


def write_parts(
    path: str | Path,
    schema: pa.Schema,
    parts: Iterable[pa.Table],
    provenance: Mapping[str, Any],
    compression: str = "zstd",
) -> None:
    """Write a table that need not fit in memory."""
    record = {"format_version": FORMAT_VERSION, **provenance, "versions": _versions()}
    with (
        whole_file(path) as file,
        pq.ParquetWriter(
            file,
            schema.with_metadata({_KEY: dumps(record)}),
            compression=compression,
            use_dictionary=False,
            write_statistics=False,
            write_page_checksum=True,
            column_encoding={
                field.name: _ENCODINGS[field] for field in schema if field in _ENCODINGS
            },
        ) as writer,
    ):
        for part in parts:
            writer.write_table(part)


def read(path: str | Path, names: list[str] | None = None) -> pa.Table:
    """Read a file that spikeflow wrote, or some of its columns."""
    with _open(path) as (file, _):
        return file.read(names, use_threads=False)


def read_blocks(path: str | Path, rows: int = BLOCK) -> Iterator[pa.RecordBatch]:
    """Read a file so many rows at a time."""
    with _open(path) as (file, _):
        yield from file.iter_batches(rows, use_threads=False)


def read_arrays(path: str | Path, *names: str) -> tuple[dict[str, Any], list[np.ndarray]]:
    """The file's record, and columns of numbers as arrays of their own. Holds little else."""
    with _open(path) as (file, record):
        rows, schema, done = file.metadata.num_rows, file.schema_arrow, 0
        arrays = [np.empty(rows, str(schema.field(name).type)) for name in names]
        for block in file.iter_batches(BLOCK, columns=list(names), use_threads=False):
            for array, name in zip(arrays, names, strict=True):
                array[done : done + len(block)] = block[name].to_numpy(zero_copy_only=False)
            done += len(block)
    return record, arrays


def read_array(path: str | Path, name: str) -> np.ndarray:
    """One column of numbers."""
    return read_arrays(path, name)[1][0]


def provenance(path: str | Path) -> dict[str, Any]:
    """The record that is stored in a file, and the number of its `rows`."""
    with _open(path) as (file, record):
        return record | {"rows": file.metadata.num_rows}


@contextmanager
def _open(path: str | Path) -> Iterator[tuple[pq.ParquetFile, dict[str, Any]]]:
    """The file and its record. Whatever is wrong inside the file is raised as `DamagedFile`."""
    with pa.OSFile(str(path)) as source:
        try:
            file = pq.ParquetFile(source, page_checksum_verification=True, pre_buffer=False)
            record = json.loads((file.metadata.metadata or {})[_KEY])
            if record["format_version"] != FORMAT_VERSION:
                raise InputError(
                    f"{path} has format version {record['format_version']}, and spikeflow "
                    f"{spikeflow.__version__} reads version {FORMAT_VERSION}; upgrade spikeflow, "
                    "or delete the file to have it remade"
                )
            yield file, record
        except InputError, MemoryError:
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError) as error:
            if getattr(error, "errno", None):  # the system's error, not the file's
                raise
            raise DamagedFile(path) from error


@cache
def _versions() -> dict[str, str]:
    packages = ("numpy", "scipy", "numba", "pyarrow")
    return {"spikeflow": spikeflow.__version__, **{name: version(name) for name in packages}}
