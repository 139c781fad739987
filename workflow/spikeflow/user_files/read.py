"""Read a user's network from any supported format."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io
import scipy.sparse as sp

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_FILE_BYTES
from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.network.generate import wire
from spikeflow.network.result import Network
from spikeflow.network.weights import draw_weights
from spikeflow.user_files.cells import Cells, read_cells
from spikeflow.user_files.layout import coordinates_of, listing_of, matrix_listing
from spikeflow.user_files.listing import undirected
from spikeflow.user_files.options import OPTIONS


def read_network(
    file: str | Path,
    *,
    format: str | None = None,
    header: bool | None = None,
    threshold: float | None = None,
    absolute: bool = False,
    variable: str | None = None,
    verbatim: bool = False,
    alpha: float = -2.5,
    weight_sd: float = DEFAULT["weight_sd"],
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
) -> Network:
    """Read an edge list, a matrix or coordinates: see docs/own-networks.md.

    Weights that the file lacks are drawn as in the model, and coordinates are wired by Eq. 1.
    """
    path, (weight_sd, seed) = Path(file), checked_values(weight_sd=weight_sd, seed=seed)
    kind = None if format is None else OPTIONS["format"].one("format", format)
    threshold = None if threshold is None else OPTIONS["threshold"].one("threshold", threshold)
    try:
        content = _content(path, variable, kind)
        if kind == "coordinates":
            if not isinstance(content, Cells):
                raise InputError("this is a sparse matrix, not coordinates; remove `format`")
            labels, positions = coordinates_of(content, header, verbatim)
            wired = wire(positions, alpha, weight_sd=weight_sd, seed=seed, threads=threads)
            return Network(wired.upper, wired.upper_weights, wired.positions, labels, threads)
        listing = (
            listing_of(content, kind, header, verbatim)
            if isinstance(content, Cells)
            else matrix_listing(content)
        )
        upper, weights = undirected(listing, str(path), threshold, absolute)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if weights is None:
        weights = draw_weights(len(upper.neighbour), weight_sd, seed, threads)
    return Network(upper, weights, None, listing.labels, threads)


def _content(path: Path, variable: str | None, kind: str | None) -> Any:
    """Cells, or an array that can only be a matrix."""
    if not path.is_file():
        raise InputError("there is no such file")
    if path.stat().st_size > MAX_FILE_BYTES:
        raise InputError(f"the file is larger than the limit of {MAX_FILE_BYTES:,} bytes")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".xlsx", ".xls", ".ods"):
        raise InputError("spreadsheets are not read; save the sheet as CSV UTF-8")
    try:
        if suffix in (".parquet", ".pq"):
            return _parquet_cells(path)
        if suffix == ".mtx":
            return scipy.io.mmread(path)
        if suffix not in (".npy", ".npz", ".mat"):
            return read_cells(path)
        array = _one_array(_arrays(path, suffix), variable)
    except InputError:
        raise
    except NotImplementedError:
        raise InputError("MATLAB's version 7.3 is not read; save the file with -v7") from None
    except Exception as error:  # each library has its own errors for a damaged file
        raise InputError(f"it cannot be read as {suffix or 'text'}: {error}") from None
    if (
        sp.issparse(array)
        or array.shape[1] > 4
        or (array.shape == (4, 4) and kind != "coordinates")
    ):
        return array
    columns = [
        pa.array(column.astype(float) if column.dtype == bool else column) for column in array.T
    ]
    return Cells(columns, np.arange(1, len(array) + 1), "row")


def _parquet_cells(path: Path) -> Cells:
    table = pq.ParquetFile(pa.OSFile(str(path))).read()
    names = [name for name in table.column_names if not name.startswith("__index_level_")]
    columns = [table[name].combine_chunks() for name in names]
    columns = [c.dictionary_decode() if pa.types.is_dictionary(c.type) else c for c in columns]
    return Cells(columns, np.arange(1, len(table) + 1), "row", names)


def _arrays(path: Path, suffix: str) -> dict[str, Any]:
    if suffix == ".mat":
        return dict(scipy.io.loadmat(path))
    if suffix == ".npy":
        return {path.stem: np.load(path)}
    with np.load(path) as archive:
        return {path.stem: sp.load_npz(path)} if "format" in archive else dict(archive)


def _one_array(arrays: dict[str, Any], variable: str | None) -> Any:
    tables = {
        name: array
        for name, array in arrays.items()
        if getattr(array, "ndim", 0) == 2
        and array.dtype.kind in "biufU"
        and array.shape[1] > 1
        and array.shape[0]
    }
    if variable in tables or (variable is None and len(tables) == 1):
        return tables[variable or next(iter(tables))]
    if not tables:
        shapes = ", ".join(
            f"{name} {np.shape(a)}" for name, a in arrays.items() if not name.startswith("__")
        )
        raise InputError(
            f"there is no two-dimensional array of real numbers, "
            f"only {shapes or 'nothing'}; save one matrix"
        )
    raise InputError(f"set `variable` to one of its arrays: {', '.join(tables)}")
