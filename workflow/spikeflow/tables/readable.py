"""Tables for people: CSV, Markdown, LaTeX and HTML."""

import html
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow.csv import CSVWriter
from tabulate import tabulate

from spikeflow.basics.values import spell
from spikeflow.storage.atomic import whole_file, write_text
from spikeflow.storage.schemas import POINT
from spikeflow.tables.claims import DIFFERS, HOLDS
from spikeflow.tables.headings import heading
from spikeflow.tables.text import for_latex, for_markdown, for_spreadsheets, visible

MOST_ROWS = 5000  # in Markdown, LaTeX and HTML
VERDICTS = {DIFFERS: "✗ DIFFERS", HOLDS: "✓ holds"}
_STYLE = (
    "<style>body{font:15px sans-serif;margin:2em}table{border-collapse:collapse}"
    "td,th{padding:.25em .7em;border-bottom:1px solid #ccc}</style>"
)

Cells = list[list[str]]  # the headings, then the rows


def write_readable(
    stem: Path, table: pa.Table, caption: str, formats: str, headings: dict[str, str] | None = None
) -> None:
    """Write each of `formats`, such as "csv md". CSV keeps every row and digit; the others round,
    and say so if they stop at MOST_ROWS."""
    if len(table) > MOST_ROWS:
        caption += (
            f" These are the first {MOST_ROWS:,} of {len(table):,} rows:"
            f" {stem.name}.parquet has them all."
        )
    caption = visible(caption)
    align = ["left" if field.type == pa.string() else "right" for field in table.schema]
    cells = cells_of(table.slice(0, MOST_ROWS), headings or {})
    for suffix in formats.split():
        path = stem.with_suffix(f".{suffix}")
        if suffix == "csv":
            write_csv(path, [table], table.schema)
        elif suffix == "md":
            write_text(path, _markdown(cells, align, caption))
        elif suffix == "tex":
            write_text(path, _latex(cells, align, caption))
        else:
            write_text(path, _html(cells, align, caption, stem.name))


def cells_of(table: pa.Table, headings: dict[str, str]) -> Cells:
    """The table as text. `headings` replace the usual ones."""
    cells = [[headings.get(name) or heading(name) for name in table.column_names]]
    for row in table.to_pylist():
        cells.append([_cell(column, value) for column, value in row.items()])
    return cells


def write_csv(path: str | Path, batches: Iterable[pa.Table], schema: pa.Schema) -> None:
    """Write every row and digit, holding one batch at a time."""
    with whole_file(path) as file, CSVWriter(file, schema) as writer:
        for batch in batches:
            columns = [
                for_spreadsheets(batch[field.name])
                if field.type == pa.string()
                else batch[field.name]
                for field in schema
            ]
            writer.write_table(pa.table(columns, schema=schema))


def without_constants(table: pa.Table) -> tuple[pa.Table, str]:
    """Move the parameters that do not vary from the columns to a sentence."""
    fixed = [
        name
        for name in POINT.names
        if name in table.column_names and len(table[name].unique()) == 1
    ]
    values = {name: table[name][0].as_py() for name in fixed}
    stated = ", ".join(
        f"{heading(name)} = {spell(value)}" for name, value in values.items() if value is not None
    )
    return table.drop_columns(fixed), visible(f" In every row: {stated}.") if stated else ""


def _cell(column: str, value: Any) -> str:
    if value is None:
        return ""
    if column == "verdict":
        return VERDICTS.get(value, str(value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float) and column not in POINT.names:
        return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return visible(spell(value))


def _tabulated(cells: Cells, align: list[str], style: str) -> str:
    names, *rows = cells
    return str(
        tabulate(rows, names, style, disable_numparse=True, colalign=align if rows else None)
    )


def _markdown(cells: Cells, align: list[str], caption: str) -> str:
    escaped = [[for_markdown(cell) for cell in row] for row in cells]
    return f"{for_markdown(caption)}\n\n{_tabulated(escaped, align, 'pipe')}\n"


def _html(cells: Cells, align: list[str], caption: str, title: str) -> str:
    head = f'<!doctype html><meta charset="utf-8"><title>{html.escape(title)}</title>{_STYLE}'
    body = _tabulated(cells, align, "html")  # this style escapes the cells
    return f"{head}\n<p>{html.escape(caption)}</p>\n{body}\n"


def _latex(cells: Cells, align: list[str], caption: str) -> str:
    names, *rows = (" & ".join(map(for_latex, row)) + r" \\" for row in cells)
    lines = [
        f"% {caption}",
        r"% Needs \usepackage{booktabs}.",
        rf"\begin{{tabular}}{{{''.join(side[0] for side in align)}}}",
        r"\toprule",
        names,
        r"\midrule",
        *rows,
        r"\bottomrule",
        r"\end{tabular}",
    ]
    return "\n".join(lines) + "\n"
