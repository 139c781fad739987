"""Find how the lines of a text table are cut into cells, and where the table starts."""

import csv
import re

from spikeflow.user_files.cells import is_number, is_value

SEPARATORS = "\t;,| "
_DECIMAL_COMMA = re.compile(r"[-+−]?\d+,\d+([eE][-+]?\d+)?")


def split(line: str, separator: str) -> list[str]:
    """A line's cells. A space stands for any run of spaces and tabs."""
    line = " ".join(line.split()) if separator == " " else line
    cells = next(csv.reader([line], delimiter=separator)) if '"' in line else line.split(separator)
    return [cell.strip() for cell in cells]


def separator_and_width(sample: list[str], separators: str) -> tuple[str, int]:
    """The first separator that cuts most lines into two or more cells, and their usual number."""
    for separator in separators:
        if separator == "," and " " in separators and _has_decimal_commas(sample):
            continue
        if separator != " " and not any(separator in line for line in sample):
            continue
        rows = [split(line, separator) for line in sample]
        widths = [len(row) for row in rows if len(row) > 1]
        filled = sum(sum(map(bool, row)) > 1 for row in rows)
        mostly_blank = len(widths) == len(rows) and widths[-1] > 4  # blanks for a matrix's zeros
        if 2 * filled >= len(rows) or mostly_blank:
            return separator, max(reversed(widths), key=widths.count)
    return separators[0], 1


def _has_decimal_commas(sample: list[str]) -> bool:
    """Whether spaces cut the lines evenly, and leave every comma inside a number."""
    rows = [line.split() for line in sample if "," in line]
    return (
        len({len(row) for row in rows}) == 1
        and (len(rows[0]) > 2 or (len(rows[0]) == 2 and all(map(is_number, rows[0]))))
        and all(_DECIMAL_COMMA.fullmatch(cell) for row in rows for cell in row if "," in cell)
    )


def count_titles(rows: list[list[str]], width: int) -> int:
    """Lines above the table that cannot be data. Any other misfit is an error later."""
    numeric_table = all(map(is_value, rows[-1]))
    for count, row in enumerate(rows[:-1]):
        filled = list(filter(None, row))
        if lacks_corner(row, rows[count + 1 :], width) or all(map(is_number, filled)):
            return count
        misfit = len(row) != width and (numeric_table or len(row) > width + 1)
        if len(filled) > 1 and not misfit:
            return count
    return len(rows) - 1


def lacks_corner(row: list[str], below: list[list[str]], width: int) -> bool:
    """Whether a row is a header with no cell above the rows' names, as R writes it."""
    if len(row) != width - 1 or width < 3 or not below or len(below[0]) != width:
        return False
    side = [cells[0] for cells in below]
    numbered = side == [str(k + 1) for k in range(len(side))]
    if all(map(is_number, row)):
        return len(row) > 2 and side == row[: len(side)]
    return numbered or (
        len(set(side)) == len(side) and not is_number(side[0]) and is_value(below[0][1])
    )
