"""Read a spreadsheet with calamine, and then by the rules for text."""

import csv
import io
import re
import warnings
import zipfile
from pathlib import Path
from typing import Any

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, cell_text
from spikeflow.user_files.opening import chosen, open_zip
from spikeflow.user_files.options import Reading
from spikeflow.user_files.text import read_text

SHEET_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".ods")
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_BYTES_PER_CELL = 32  # in calamine, which fills the rectangle around all cells
_EXACT_BELOW = 1e15  # a spreadsheet keeps 15 digits


def read_sheet(path: Path, reading: Reading) -> Cells:
    """The only sheet with data, or the one that `variable` names."""
    from python_calamine import CalamineWorkbook

    if zipfile.is_zipfile(path):
        _check_extent(path)
    # It warns of a new default for merged cells, which we do not use.
    quiet = warnings.catch_warnings(action="ignore", category=DeprecationWarning)
    with quiet, CalamineWorkbook.from_path(path) as book:
        sheets = {name: book.get_sheet_by_name(name) for name in book.sheet_names}
        filled = [name for name in sheets if sheets[name].height]
        tables = [name for name in filled if sheets[name].width > 1]  # the others hold notes
        name = chosen(filled if reading.variable else tables or filled, reading.variable, "sheets")
        rows = sheets[name].to_python()
        above = (sheets[name].start or (0, 0))[0]
    if len(sheets) > 1:
        reading.notes.append(f"the sheet is {name!r}")
    text = io.StringIO()
    text.write("\n" * above)
    csv.writer(text, delimiter="\t").writerows([_text(cell) for cell in row] for row in rows)
    return read_text(lambda: io.BytesIO(text.getvalue().encode()), reading, "\t")


def _text(cell: Any) -> str:
    if isinstance(cell, int | float) and abs(cell) >= _EXACT_BELOW:
        return f"{cell:.16e}"  # so that it cannot pass for an exact id
    return " ".join(cell_text(cell).splitlines())


def _check_extent(path: Path) -> None:
    with open_zip(path, limits.FREE_TEXT_BYTES) as archive:
        for member in archive.namelist():
            cells = _FILLED_CELL.findall(archive.read(member)) if "worksheets/" in member else []
            if not cells:
                continue
            letters = max({column for column, _ in cells}, key=lambda column: (len(column), column))
            width = sum((code - ord("@")) * 26**k for k, code in enumerate(reversed(letters)))
            height = max(int(row) for _, row in cells)
            if width * height > max(limits.FREE_TABLE_BYTES // _BYTES_PER_CELL, 10 * len(cells)):
                raise InputError(
                    f"a sheet has {len(cells):,} cells spread up to {letters.decode()}{height}; "
                    "remove the stray ones, or save the table as CSV"
                )
