"""A table of cells from any format, and how a cell becomes a number."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.errors import InputError
from spikeflow.kernel.threads import parallel_map

_NUMBER = re.compile(r"(?i)^[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|nan|inf|infinity)$")
_MISSING = ("", "na", "n/a", "#n/a", "null", "none")
_TRUTHS = {"true": "1", "false": "0"}
_CELLS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class Cells:
    """Columns of numbers, or of text that may still be padded with spaces."""

    columns: list[pa.ChunkedArray]
    names: list[str] | None = None  # once it is known which row is the header
    place: Callable[[int], str] = lambda row: f"row {row + 1}"
    empty_columns: int = 0  # those that were left out
    points_may_group: bool = False  # as in many locales that separate by semicolons
    konect: str | None = None  # sym, asym or bip, if the file starts with KONECT's line
    threads: int = 1

    def __len__(self) -> int:
        return len(self.columns[0])

    def row(self, row: int) -> list[str]:
        """A row's cells."""
        return [cell_text(column[row].as_py()) for column in self.columns]

    def texts(self, index: int, most: int | None = None) -> list[str]:
        """A column's cells, or the first of them."""
        return [cell_text(cell) for cell in self.columns[index][:most].to_pylist()]

    def headed(self) -> Cells:
        """With the first row as the header, unless there is one."""
        if self.names is not None:
            return self
        below = [column[1:] for column in self.columns]
        place = self.place  # a function of `self` would keep all cells in memory
        return replace(self, columns=below, names=self.row(0), place=lambda k: place(k + 1))

    def is_numeric(self, index: int) -> bool:
        """Whether the first cells of a column are numbers, apart from missing ones."""
        cells = [cell for cell in self.texts(index, 1000) if not is_missing(cell)]
        return bool(cells) and all(map(is_number, cells))

    def numbers(self, indices: Sequence[int], what: str) -> np.ndarray:
        """These columns as floats, side by side, with NaN where a value is missing."""
        values = np.empty((len(indices), len(self)))
        step = 1 + _CELLS_AT_ONCE // max(len(self), 1)
        for first in range(0, len(indices), step):
            columns = [self.columns[index] for index in indices[first : first + step]]
            same_type = len({column.type for column in columns}) == 1
            groups = [columns] if same_type else [[column] for column in columns]
            floats = [self._floats(joined(group), what) for group in groups]
            np.concatenate(floats, out=values[first : first + step].reshape(-1))
        return values.T

    def _floats(self, cells: pa.ChunkedArray, what: str) -> np.ndarray:
        may_group = self.points_may_group and is_text(cells)
        if may_group and not pc.all(pc.match_substring(cells, ".")).as_py():
            self._refuse_grouping(cells, "point", what)
        try:
            return cast(cells, pa.float64(), self.threads)
        except pa.ArrowInvalid, pa.ArrowNotImplementedError:
            written = pc.utf8_trim_whitespace(cells.cast(pa.string()))
        cells = pc.replace_substring(pc.utf8_lower(written), "−", "-")
        cells = pc.if_else(pc.is_in(cells, pa.array(_MISSING)), "nan", cells)
        for word, digit in _TRUTHS.items():
            cells = pc.if_else(pc.equal(cells, word), digit, cells)
        self._refuse_grouping(cells, "comma", what)
        try:
            return cast(pc.replace_substring(cells, ",", "."), pa.float64(), self.threads)
        except pa.ArrowInvalid:
            k = max(pc.index(pc.match_substring_regex(cells, _NUMBER.pattern), False).as_py(), 0)
            raise InputError(
                f"{self.place(k % len(self))}: the {what} {written[k].as_py()[:60]!r} is not a "
                "number; correct it or remove the line"
            ) from None

    def _refuse_grouping(self, cells: pa.ChunkedArray, mark: str, what: str) -> None:
        sign = {"comma": ",", "point": "."}[mark]
        marked = pc.match_substring(cells, sign)
        if (k := pc.index(marked, True).as_py()) < 0:
            return
        grouped = pc.match_substring_regex(cells, rf"^-?[1-9]\d{{0,2}}([{sign}]\d{{3}})+$")
        if grouped.equals(marked) or (
            sign == "," and pc.any(pc.match_substring(cells, ".")).as_py()
        ):
            raise InputError(
                f"{self.place(k % len(self))}: the {mark} in the {what} {cells[k].as_py()!r} "
                "could mark decimals or thousands; write plain numbers, such as 1234.5"
                + ", or for decimals set `separator`"
                * (sign == ".")
            )


def cast(cells: pa.ChunkedArray, kind: pa.DataType, threads: int) -> np.ndarray:
    """The cells as numbers, or Arrow's error. Only floats are rounded."""
    exact, is_long = pa.types.is_integer(kind), len(cells) > _CELLS_AT_ONCE * cells.num_chunks / 8
    if not is_long:
        return np.asarray(cells.cast(kind, safe=exact).to_numpy())
    numbers = np.empty(len(cells), np.int64 if exact else float)

    def fill(part: tuple[pa.Array, int]) -> None:
        chunk, end = part
        numbers[end - len(chunk) : end] = chunk.cast(kind, safe=exact).to_numpy(False)

    parallel_map(fill, zip(cells.chunks, accumulate(map(len, cells.chunks)), strict=True), threads)
    return numbers


def holds(column: pa.ChunkedArray, texts: list[str]) -> bool:
    """Whether a cell is one of these texts. Most parts of a long column lack their very bytes."""

    def has_their_bytes(part: pa.Array) -> bool:
        data = bytes(part.buffers()[-1] or b"")
        # One byte is looked for far faster than a word.
        return any(text.encode()[:1] in data and text.encode() in data for text in texts)

    return any(
        pc.any(pc.is_in(pc.utf8_trim_whitespace(part), pa.array(texts))).as_py()
        for part in filter(has_their_bytes, column.chunks)
    )


def joined(columns: Sequence[pa.ChunkedArray]) -> pa.ChunkedArray:
    """Columns of one type, one after the other."""
    return pa.chunked_array([part for column in columns for part in column.chunks], columns[0].type)


def cells_of_records(records: Sequence[Mapping[str, Any]], what: str) -> Cells:
    """A column for each attribute that any of these nodes or edges has."""
    names = list(dict.fromkeys(name for record in records for name in record))
    texts = ([cell_text(record.get(name)) for record in records] for name in names)
    columns = [pa.chunked_array([column], pa.string()) for column in texts]
    return Cells(columns, list(map(str, names)), lambda row: f"{what} {row + 1}")


def cell_text(value: Any) -> str:
    """A cell as it would be typed: 3 for 3.0, and nothing for a missing value."""
    if isinstance(value, float):
        return repr(float(value)).removesuffix(".0")
    return "" if value is None else str(value).strip()


def is_text(column: pa.ChunkedArray) -> bool:
    """Whether the cells are strings."""
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def is_number(cell: str) -> bool:
    """Whether a cell reads as a number."""
    return bool(_NUMBER.match(cell))


def is_missing(cell: str) -> bool:
    """Whether a cell is blank, or says that there is no value."""
    return cell.lower() in _MISSING


def is_value(cell: str) -> bool:
    """Whether a cell could be an entry of a matrix."""
    return is_number(cell) or is_missing(cell) or cell.lower() in _TRUTHS


def counts_rows(cells: Sequence[str]) -> bool:
    """Whether the cells count up from 0 or 1, as pandas and R number rows and columns."""
    return any(list(cells) == [str(k + first) for k in range(len(cells))] for first in (0, 1))
