"""Choose the reader by the file's format."""

import bz2
import io
from dataclasses import replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

import numpy as np
import pyarrow as pa

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files.arrays import WIDEST_TABLE, one_subject, read_array
from spikeflow.user_files.cells import Cells
from spikeflow.user_files.dialect import SEPARATORS
from spikeflow.user_files.graph_files import GRAPH_SUFFIXES, read_graph
from spikeflow.user_files.listing import Listing, matrix_listing
from spikeflow.user_files.opening import (
    ARRAY_SUFFIXES,
    check_expansion,
    chosen,
    open_bytes,
    open_zip,
    parsing,
    suffix_of,
)
from spikeflow.user_files.options import Reading
from spikeflow.user_files.pajek import is_pajek, read_pajek
from spikeflow.user_files.sheets import SHEET_SUFFIXES, read_sheet
from spikeflow.user_files.text import read_text

_NODE_COLUMNS = ["x", "y", "z", "colour", "size", "label"]  # of BrainNet's .node


def content_of(path: Path, reading: Reading, separators: str = SEPARATORS) -> Cells | Listing:
    """A table whose layout is still open, or a graph."""
    suffix, opener = suffix_of(path), partial(open_bytes, path, limits.FREE_TABLE_BYTES)
    with parsing(path):
        if suffix in ARRAY_SUFFIXES:
            return _array_content(*read_array(path, reading), reading)
        _refuse_subject(reading)
        if suffix in SHEET_SUFFIXES:
            return read_sheet(path, reading)
        if suffix in GRAPH_SUFFIXES:
            return read_graph(path, reading)
        if suffix in (".net", ".paj", ".pajek") and is_pajek(path):
            return read_pajek(path)
        if suffix in (".parquet", ".pq"):
            return _parquet_cells(path, reading)
        if suffix == ".mtx":
            return _matrix_market(path)
        if suffix == ".zip":
            return _zip_content(path, reading)
        if suffix == ".node":
            cells = read_text(opener, reading, " ")
            return replace(
                cells, names=(_NODE_COLUMNS + [""] * len(cells.columns))[: len(cells.columns)]
            )
        return read_text(opener, reading, separators)


def _refuse_subject(reading: Reading) -> None:
    if reading.subject not in (None, 1):
        raise InputError("this is one graph, not a stack; remove `subject`")


def _array_content(array: Any, labels: list[str] | None, reading: Reading) -> Cells | Listing:
    if isinstance(array, list):
        return matrix_listing(one_subject(array, reading), labels)
    _refuse_subject(reading)
    is_table = isinstance(array, np.ndarray) and (
        reading.format in ("edges", "coordinates")
        or "source" in reading.columns
        or (array.shape[1] <= WIDEST_TABLE and array.shape != (WIDEST_TABLE, WIDEST_TABLE))
    )
    if not is_table:
        return matrix_listing(array, labels)
    kind = array.dtype.newbyteorder("=") if array.dtype.kind in "iuU" else float
    return Cells([pa.chunked_array([column.astype(kind)]) for column in array.T])


def _parquet_cells(path: Path, reading: Reading) -> Cells:
    import pyarrow.parquet as pq

    file = pq.ParquetFile(pa.OSFile(str(path)))
    cells = file.metadata.num_rows * file.metadata.num_columns
    check_expansion(8 * cells, path.stat().st_size, limits.FREE_ARRAY_BYTES // 2)
    table = file.read()
    # pandas stores its index last. One without a name matters only as a matrix's labels.
    stored = (table.schema.pandas_metadata or {}).get("index_columns", [])
    index = [name for name in stored if name in table.column_names]
    names = [name for name in table.column_names if name not in index]
    is_square = len(names) == len(table) and len(index) == 1 and reading.format != "coordinates"
    names = [name for name in index if is_square or not _is_unnamed(name)] + names
    columns = [table[name] for name in names]
    columns = [c.cast(c.type.value_type) if pa.types.is_dictionary(c.type) else c for c in columns]
    return Cells(columns, ["" if _is_unnamed(name) else name for name in names])


def _is_unnamed(name: str) -> bool:
    return name.startswith("__index_level_")


def _matrix_market(path: Path) -> Listing:
    import scipy.io

    with open_bytes(path, limits.FREE_TABLE_BYTES) as stream:
        size = sum(iter(lambda: len(stream.read(1 << 24)), 0))
    entries = scipy.io.mminfo(path)[2]
    if entries > 2 * size:  # SciPy sets memory aside for all that the header declares
        raise InputError(f"it declares {entries:,} entries, but has only {size:,} bytes")
    return matrix_listing(scipy.io.mmread(path, spmatrix=False))


def _zip_content(path: Path, reading: Reading) -> Cells | Listing:
    """The Virtual Brain's connectivity, or one table of text."""
    with open_zip(path, limits.FREE_TABLE_BYTES) as archive:
        members = [
            member
            for member in archive.namelist()
            if not member.endswith("/") and not PurePosixPath(member).name.startswith(".")
        ]

        def opened(member: str) -> IO[bytes]:
            if not member.endswith(".bz2"):
                return archive.open(member)
            with bz2.open(archive.open(member)) as stream:
                content = stream.read(limits.FREE_TABLE_BYTES + 1)
            check_expansion(len(content), 0, limits.FREE_TABLE_BYTES)
            return io.BytesIO(content)

        def called(*stems: str) -> list[str]:
            return [m for m in members if PurePosixPath(m).name.partition(".")[0] in stems]

        if not (called("weights") and (centres := called("centres", "centers"))):
            member = chosen(members, reading.variable, "files")
            return read_text(lambda: opened(member), reading)
        member = chosen(
            members if reading.variable else called("weights"), reading.variable, "files"
        )
        matrix = read_text(lambda: opened(member), reading, " ")
        regions = read_text(lambda: opened(centres[0]), Reading(), " ")
    if len(regions) != len(matrix):
        raise InputError(f"{member} has {len(matrix)} rows, but {centres[0]} has {len(regions)}")
    reading.notes.append(f"The Virtual Brain's {member}, whose rows are targets")
    listing = matrix_listing(
        matrix.numbers(range(len(matrix.columns)), "entry").T, regions.texts(0)
    )
    return replace(listing, kind="graph", positions=regions.numbers([1, 2, 3], "coordinate"))
