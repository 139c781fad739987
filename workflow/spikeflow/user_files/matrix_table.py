"""Recognise a table of cells as a matrix, with labels above it, beside it, both or neither."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, counts_rows, is_number, is_value
from spikeflow.user_files.headers import listed, names_ends, plain
from spikeflow.user_files.listing import Listing, matrix_listing
from spikeflow.user_files.options import Reading

_WIDEST_EDGE_LIST = 3  # without a header
_WIDEST_NAMED_EDGE_LIST = 9  # among more names, `i` and `j` may well be nodes


def as_matrix(cells: Cells, reading: Reading) -> Listing | None:
    """None if the table is no matrix."""
    rows, width = len(cells) + (cells.names is not None), len(cells.columns)
    if abs(rows - width) > 1 or rows < 2:
        return None
    body, header = cells.headed(), True if cells.names else reading.header
    top, side = body.names or [], body.texts(0)
    if rows == width and (order := _labelled_both_ways(body, side, header, reading)):
        labels = _better_labels(side, [top[k] for k in order])
        return _listing(body, order, labels, reading, top[1:] == side and counts_rows(side))
    if width <= _WIDEST_NAMED_EDGE_LIST and names_ends(top) and not reading.format:
        return None
    could_be_labels = width > _WIDEST_EDGE_LIST or reading.format or not any(map(is_number, top))
    if rows == width + 1 and header is not False and could_be_labels:
        if names_ends(top) and not all(map(is_value, body.row(0))):
            return None
        return _listing(body, range(width), top, reading, True)
    if header:
        return None
    if rows == width - 1 and width > _WIDEST_EDGE_LIST and not cells.is_numeric(0):
        return _listing(cells, range(1, width), cells.texts(0), reading, False)
    if rows == width and all(map(is_value, top[1:])):
        return _listing(cells, range(width), None, reading, True)
    return None


def _labelled_both_ways(
    body: Cells, side: list[str], header: bool | None, reading: Reading
) -> list[int] | None:
    """For each row, its column."""
    corner, *above = body.names or []
    in_order = list(range(1, len(above) + 1))
    if is_number(corner) and corner.lower() != "nan" and not header:
        numbered = header is None and above == side and _numbers_are_labels(body, side)
        reading.notes += ["took the first row and column for labels"] * numbered
        return in_order if numbered else None
    if is_value(corner) and not header and _are_entries(above):
        return None  # the corner is a diagonal entry, left blank or NaN
    if above == side:
        return in_order
    for spelling in (_caseless, _as_r_spells):
        column_of = {spelling(label): k for k, label in enumerate(above, 1)}
        if sorted(column_of) == sorted(map(spelling, side)):
            return [column_of[spelling(label)] for label in side]
    if names_ends(above) or not all(map(is_value, body.row(0)[1:])):
        return None
    if (not corner or header) and (_is_default(side) or _is_default(above)):
        if len(above) > _WIDEST_EDGE_LIST or reading.format:
            return in_order
        if not corner and _is_default(side):
            raise _matrix_or_edges(len(side))
    if len(above) > _WIDEST_EDGE_LIST and not any(map(is_value, above)):
        raise InputError(
            f"the labels above and beside the matrix differ: {listed(sorted({*above} ^ {*side}))}; "
            "spell them alike, or for an edge list set `columns`"
        )
    return None


def _are_entries(cells: list[str]) -> bool:
    """Whether a row holds values that could not be labels: repeats, blanks or fractions."""
    whole = {cell for cell in cells if re.fullmatch(r"\d+(\.0*(e\+\d+)?)?", cell)}
    return all(map(is_value, cells)) and len(whole) < len(cells)


def _numbers_are_labels(body: Cells, side: list[str]) -> bool:
    """Whether a first row and column of rising whole numbers are labels, and not a node's edges."""
    if len(side) < 4 or not _rises(side) or _rises(body.row(0)[1:]):
        return False
    if counts_rows(side):
        return True
    if len(side) < 6:  # so few may rise by chance
        return False
    raise InputError(
        f"the first row and column ({listed(side, 4)}) could be labels or weights; "
        "set `header: true` or `header: false`"
    )


def _rises(cells: list[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(a) < int(b) for a, b in pairwise(cells))


def _caseless(label: str) -> str:
    return unicodedata.normalize("NFKC", label).lower()


def _as_r_spells(label: str) -> str:
    """R turns the column `1` into `X1`, and `left V1` into `left.V1`."""
    return plain(re.sub(r"^X(?=\d)", "", label))


def _is_default(labels: list[str]) -> bool:
    """Whether pandas or R made these up."""
    return counts_rows([re.sub("^[VX]", "", label) for label in labels])


def _better_labels(side: list[str], above: list[str]) -> list[str]:
    return above if counts_rows(side) and not _is_default(above) else side


def _listing(
    body: Cells,
    columns: Sequence[int],
    labels: list[str] | None,
    reading: Reading,
    like_edges: bool,
) -> Listing | None:
    """`like_edges`: if it is small, the same text could be an edge list."""
    doubtful = like_edges and len(columns) <= _WIDEST_EDGE_LIST and reading.format is None
    if doubtful and not all(map(body.is_numeric, columns)):
        return None
    values = body.numbers(columns, "entry")
    if doubtful:
        has_ids = (values[:, :2] == np.floor(values[:, :2])).all()
        if has_ids and not (columns[0] and np.array_equal(values, values.T)):
            raise _matrix_or_edges(len(values))
    if labels and len(set(labels)) < len(labels):
        raise InputError(
            f"read as the matrix's labels, {listed(labels, 6)} repeat one; "
            "give each node its own, or make the matrix square"
        )
    if labels and not reading.header and all(map(is_number, labels)) and _are_entries(labels):
        raise InputError(
            f"{listed(labels, 4)} could be labels, or entries of a matrix that is not square; "
            "correct the matrix, or set `header: true`"
        )
    if not labels and body.empty_columns and np.isnan(values).any():
        raise InputError(
            "empty columns could be padding or nodes without edges; "
            "write 0 for no edge, or label the matrix"
        )
    return matrix_listing(values, labels)


def _matrix_or_edges(size: int) -> InputError:
    return InputError(
        f"{size} rows of {size} numbers could be a matrix or an edge list; "
        "set `format: matrix` or `format: edges`"
    )
