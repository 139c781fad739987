"""Users' text, made to read as text wherever it is put."""

import re
import unicodedata

import pyarrow as pa
import pyarrow.compute as pc

# Entities, because not every Markdown honours a backslash before these.
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;"})
_LATEX = str.maketrans(
    {letter: f"\\{letter}" for letter in "&%$#_{}"}
    | {letter: f"{{{letter}}}" for letter in "[]*"}  # else options of the \\ that ends a row
    | {"\\": r"\textbackslash{}", "^": r"\^{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}"}
)


def code_point(letter: str) -> str:
    """What stands in for a character that cannot be shown."""
    return f"[U+{ord(letter):04X}]"


def visible(text: str) -> str:
    """The text on one line, with its control characters spelled out."""
    if text.isprintable():
        return text
    return "".join(
        letter
        if letter.isprintable() or unicodedata.category(letter) == "Zs"
        else code_point(letter)
        for letter in text
    )


def rounded(value: float, digits: int) -> str:
    """To so many digits, but with all those before the point."""
    is_long = 10**digits <= abs(float(f"{value:.{digits}g}")) < 1e15
    return (f"{value:,.0f}" if is_long else f"{value:.{digits}g}").replace("-", "−")


def for_markdown(text: str) -> str:
    """Text that no Markdown takes for markup."""
    return re.sub(r"([\\|*_`\[\]$~])", r"\\\1", text).translate(_ENTITIES)


def for_latex(text: str) -> str:
    """Text that LaTeX prints as it is."""
    return text.translate(_LATEX)


def for_spreadsheets(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return pc.replace_substring_regex(column, r"^(\s*[=+\-@]|[\t\r])", r"'\1", max_replacements=1)
