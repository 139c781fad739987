"""Tables for people: CSV, Markdown, LaTeX and HTML."""

import html
import re
from pathlib import Path
from typing import Any

import pyarrow as pa
from tabulate import tabulate

from spikeflow.basics.values import spell
from spikeflow.storage.atomic import write_text
from spikeflow.storage.schemas import POINT

_STYLE = (
    "<style>body{font:15px sans-serif;margin:2em}table{border-collapse:collapse}"
    "td,th{padding:.25em .7em;border-bottom:1px solid #ccc}</style>"
)


def write_readable(
    stem: Path, table: pa.Table, caption: str, formats: str, headings: dict[str, str] | None = None
) -> None:
    """Write each of `formats`, such as "csv md". CSV keeps every digit; the others round."""
    names = [(headings or {}).get(name, name.replace("_", " ")) for name in table.column_names]
    cells = [[_cell(key, value) for key, value in row.items()] for row in table.to_pylist()]
    align = ["left" if field.type == pa.string() else "right" for field in table.schema]

    def render(style: str, rows: list[list[str]] = cells) -> str:
        return str(
            tabulate(rows, names, style, disable_numparse=True, colalign=align if rows else None)
        )

    for suffix in formats.split():
        if suffix == "csv":
            text = table.to_pandas(integer_object_nulls=True).to_csv(index=False)
        elif suffix == "md":
            escaped = [[_escape(cell) for cell in row] for row in cells]
            text = f"{caption}\n\n{render('pipe', escaped)}\n"
        elif suffix == "tex":
            text = f"% {caption}\n% Needs \\usepackage{{booktabs}}.\n{render('latex_booktabs')}\n"
        else:
            head = f'<!doctype html><meta charset="utf-8"><title>{stem.name}</title>'
            text = f"{head}{_STYLE}\n<p>{html.escape(caption)}</p>\n{render('html')}\n"
        write_text(stem.with_suffix(f".{suffix}"), text)


def without_constants(table: pa.Table) -> tuple[pa.Table, str]:
    """Move the parameters that do not vary from the columns to a sentence."""
    fixed = [
        name
        for name in POINT.names
        if name in table.column_names and len(table[name].unique()) == 1
    ]
    values = {name: table[name][0].as_py() for name in fixed}
    stated = ", ".join(
        f"{name} {spell(value)}" for name, value in values.items() if value is not None
    )
    return table.drop_columns(fixed), f" In every row: {stated}." if stated else ""


def _cell(column: str, value: Any) -> str:
    if value is None:
        return ""
    if isinstance(value, float) and column not in POINT.names:
        return f"{value:.0f}" if 1000 <= abs(value) < 1e15 else f"{value:.4g}"
    return spell(value)


def _escape(text: str) -> str:
    return re.sub(r"([\\|*_`<>\[\]$&])", r"\\\1", text)
