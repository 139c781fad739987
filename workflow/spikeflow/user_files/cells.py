"""Split a text file into columns of cells, however its lines were separated and padded."""

import csv
import logging
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from spikeflow.basics.errors import InputError

_log = logging.getLogger(__name__)
_SAMPLE = 50  # lines, from the end, that the separator is judged on
_NUMBER = r"(?i)^[-+−]?((\d+[.,]?\d*|[.,]\d+)(e[-+−]?\d+)?|nan|inf|infinity)$"


@dataclass(frozen=True)
class Cells:
    """Columns of text or numbers, and where each row came from."""

    columns: list[pa.Array]
    places: np.ndarray
    unit: str = "line"
    names: list[str] | None = None  # if the format itself says which row is the header

    def __len__(self) -> int:
        return len(self.places)

    def place(self, row: int) -> str:
        """Where a row is, for a message."""
        return f"{self.unit} {self.places[row]}"

    def row(self, row: int) -> list[str]:
        """A row's cells."""
        return [str(column[row].as_py()) for column in self.columns]

    def below(self, rows: int) -> "Cells":
        """Without the first rows."""
        return Cells([column[rows:] for column in self.columns], self.places[rows:], self.unit)

    def numbers(self, index: int, what: str) -> np.ndarray:
        """A column as floats. NaN is left for the caller, which may not need that cell."""
        column = self.columns[index]
        if is_text(column):
            if pc.any(pc.match_substring(column, ",")).as_py():
                column = self._with_decimal_points(column, what)
            column = pc.replace_substring(column, "−", "-")
            column = pc.if_else(pc.is_in(column, pa.array(["", "NA"], column.type)), "nan", column)
        try:
            return np.asarray(column.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False))
        except (pa.ArrowInvalid, pa.ArrowNotImplementedError):
            row = max(pc.index(_is_number(column.cast(pa.string())), False).as_py(), 0)
            raise InputError(
                f"{self.place(row)}: the {what} {self.row(row)[index]!r} is not a number; "
                "correct it or remove the line"
            ) from None

    def _with_decimal_points(self, column: pa.Array, what: str) -> pa.Array:
        has_comma = pc.match_substring(column, ",")
        grouped = pc.match_substring_regex(column, r"^-?[1-9]\d{0,2}(,\d{3})+$")
        if pc.any(pc.match_substring(column, ".")).as_py() or grouped.equals(has_comma):
            row = pc.index(has_comma, True).as_py()
            raise InputError(
                f"{self.place(row)}: the comma in the {what} {column[row].as_py()!r} could mark "
                "decimals or thousands; write plain numbers, such as 1234.5"
            )
        return pc.replace_substring(column, ",", ".")


def is_text(column: pa.Array) -> bool:
    """Whether the cells are strings."""
    return bool(pa.types.is_string(column.type) or pa.types.is_large_string(column.type))


def is_number(cell: str) -> bool:
    """Whether a cell reads as a number."""
    return bool(re.match(_NUMBER, cell))


def all_numbers(column: pa.Array) -> bool:
    """Whether the first cells of a column all read as numbers, or are blank."""
    cells = [str(cell) for cell in column[:1000].to_pylist() if cell not in ("", "NA")]
    return bool(cells) and all(map(is_number, cells))


def _is_number(column: pa.Array) -> pa.Array:
    return pc.match_substring_regex(column, _NUMBER)


def read_cells(path: Path) -> Cells:
    """Blank lines, lines that start with # or %, and title lines above the table are left out."""
    lines, places = _lines(path)
    if not len(lines):
        raise InputError("there is no data in the file")
    separator, width = _separator(lines[-_SAMPLE:].to_pylist())
    if separator == " ":
        lines = pc.binary_join(pc.utf8_split_whitespace(pc.utf8_trim_whitespace(lines)), _text(" "))
    titles = _count_titles([_split(line, separator) for line in lines[:_SAMPLE].to_pylist()], width)
    for title in lines[:titles].to_pylist():
        _log.info("%s: skipped the title line %r", path, title)
    columns = _parse(lines[titles:], places[titles:], separator, width)
    filled = [column for column in columns if pc.any(pc.not_equal(column, "")).as_py()]
    return Cells(filled, places[titles:])


def _text(value: str) -> pa.Scalar:
    return pa.scalar(value, pa.large_string())


def _lines(path: Path) -> tuple[pa.Array, np.ndarray]:
    try:
        with pa.input_stream(str(path)) as stream:  # unpacks by the name's ending, such as .gz
            text = stream.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InputError(
            f"byte {error.start} is not UTF-8 text; save the file as CSV UTF-8"
        ) from None
    if "\0" in text:
        raise InputError("this is not UTF-8 text; save the file as CSV UTF-8")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
    content = pc.utf8_ltrim(lines, ' \t,;"\xa0\x1a')
    ignored = pc.is_in(pc.utf8_slice_codeunits(content, 0, 1), pa.array(["", "#", "%"], lines.type))
    keep = pc.invert(ignored)
    return lines.filter(keep), np.flatnonzero(keep.to_numpy(zero_copy_only=False)) + 1


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator))]


def _separator(sample: list[str]) -> tuple[str, int]:
    """The first separator that cuts most lines into two or more cells, and their usual number."""
    for separator in "\t;,| ":
        rows = [_split(line, separator) for line in sample]
        widths = [len(row) for row in rows if sum(map(bool, row)) > 1]
        if 2 * len(widths) >= len(rows):
            return separator, max(reversed(widths), key=widths.count)
    raise InputError(
        f"{sample[-1][:60]!r} has one column; separate columns by commas, tabs or spaces"
    )


def _count_titles(rows: list[list[str]], width: int) -> int:
    """Lines above the table that cannot be data. Any other misfit is reported by `_parse`."""
    numeric_table = all(map(is_number, filter(None, rows[-1])))
    for count, row in enumerate(rows):
        filled = list(filter(None, row))
        has_words = not all(map(is_number, filled))
        misfit = len(row) != width and (numeric_table or len(row) > width + 1)
        if not (has_words and (len(filled) == 1 or misfit)):
            return count
    return 0


def _parse(lines: pa.Array, places: np.ndarray, separator: str, width: int) -> list[pa.Array]:
    joined = pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), _text("\n"))
    names, misfits = [str(index) for index in range(width)], []

    def note(row: pyarrow.csv.InvalidRow) -> str:
        misfits.append(row)
        return "error"

    try:
        table = pyarrow.csv.read_csv(
            pa.BufferReader(joined[0].as_buffer()),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 26),
            pyarrow.csv.ParseOptions(delimiter=separator, invalid_row_handler=note),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
    except pa.ArrowInvalid as error:
        if not misfits:
            raise InputError(str(error)) from None
        row = misfits[0]
        raise InputError(
            f"line {places[row.number - 1]}: {row.text[:60]!r} has {row.actual_columns} "
            f"column(s) where the others have {width}; correct it, or start it with #"
        ) from None
    if len(table) != len(lines):
        raise InputError("a quotation mark is not closed on its line; close it or remove it")
    return [pc.utf8_trim_whitespace(column.combine_chunks()) for column in table.columns]
