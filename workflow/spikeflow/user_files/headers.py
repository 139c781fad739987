"""What the names of columns mean. Imports no numerical library."""

import re
from collections.abc import Mapping, Sequence
from itertools import takewhile
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import InputError

_NODE = "(node|neuron|vertex|cell|region|roi|id)*"
_FROM = "source|src|from|pre|presynaptic|start|tail|origin"
_TO = "target|tgt|dst|dest|to|post|postsynaptic|end|head|destination"
_SYNAPSES = "(syn|syns|synapses?|connections?|contacts?|fib(er|re)s?|streamlines?)"


def _end(words: str, side: str, short: str) -> tuple[str, ...]:
    database = f"{side}(pt)?(root|body|skeleton|segment)id|(root|body)id{side}"
    plain = f"{_NODE}({words}){_NODE}|{_NODE}{short}"
    return database, plain, f"({words}){_NODE}(name|label|index|skid|area|idbodyid)"


# For each role, patterns from the surest to the least sure. They match `plain` names.
_ROLES = {
    "source": _end(_FROM, "pre", "(?<=.)(1|a)|u|i"),
    "target": _end(_TO, "post", "(?<=.)(2|b)|v|j"),
    "weight": (
        "(edge)?(weights?|w|strength|value|correlation|r)",
        f"synapticweight|nbr|counts?|(n|num|numberof)?{_SYNAPSES}(count|number)?",
    ),
    "label": (f"{_NODE}(label|name)|{_NODE}(?<=.)", "dnname|(parcel|area|label)(name)?s?|names"),
    "row": ("index|row|key|number|unnamed0|(edge|synapse|syn|connector)?id",),
    **{
        axis: (
            f"(pos|position|coord)?{axis}(pos|position|coord|mm|um)?",
            f"(dnposition|mni){axis}|{axis}mni",
        )
        for axis in "xyz"
    },
}
_DIGITS = re.compile(r'[\s"−+-]*\d[\d.,eE+-]*[\s"]*')
_HEAD_BYTES = 4096
_MOST_ATLAS_COLUMNS = 20


def plain(name: str) -> str:
    """In lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", name.lower())


def with_role(role: str, names: Sequence[str]) -> list[int]:
    """The columns whose names suggest this role, the surest first."""
    plains = [plain(name) for name in names]
    found = (
        index
        for pattern in map(re.compile, _ROLES[role])
        for index, name in enumerate(plains)
        if pattern.fullmatch(name)
    )
    return list(dict.fromkeys(found))


def names_ends(names: Sequence[str]) -> bool:
    """Whether these are the names of an edge list's columns."""
    return bool(with_role("source", names) and with_role("target", names))


def axes_in(names: Sequence[str]) -> list[int]:
    """The columns of x, y and perhaps z, or none."""
    axes = [found[0] for axis in "xyz" if (found := with_role(axis, names))]
    if len(axes) >= 2 and with_role("x", names):
        return axes
    plains = [plain(name) for name in names]  # FreeSurfer's right, anterior, superior
    return [plains.index(axis) for axis in "ras"] if set("ras") <= set(plains) else []


def named_column(wanted: str, names: Sequence[str] | None, count: int) -> int:
    """The column that the user means by a name, or by a number from 1."""
    for spelling in (str, plain):
        if spelling(wanted) in (spelled := [spelling(name) for name in names or []]):
            return spelled.index(spelling(wanted))
    if wanted.isdecimal() and 1 <= int(wanted) <= count:
        return int(wanted) - 1
    known = f"one of {listed(names)}, or " if names else ""
    raise InputError(f"columns: there is no {wanted!r}; use {known}a number from 1 to {count}")


def listed(names: Sequence[str], most: int = 12) -> str:
    """The first few names, for a message."""
    return ", ".join(name[:40] for name in names[:most]) + ", ..." * (len(names) > most)


def holds_coordinates(path: Path, options: Mapping[str, Any]) -> bool:
    """Whether the options say so, or the file is a .node, or its header names x, y and z."""
    columns = options.get("columns", {})
    if "format" in options or "source" in columns or "coordinates" in options:
        return options.get("format") == "coordinates"
    if path.suffix.lower() not in (".csv", ".tsv", ".txt") or not path.is_file():
        return path.suffix.lower() == ".node"
    if "coordinates" in columns:
        return True
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        lines = [line for line in file.read(_HEAD_BYTES).splitlines() if line.strip()]
    rows = [re.split("[,;\t|]" if re.search("[,;\t|]", line) else " +", line) for line in lines]
    rows = [row for row in rows if not row[0].startswith(("#", "%"))]
    # The header is the last row without a number, below any titles.
    worded = list(takewhile(lambda row: not any(map(_DIGITS.fullmatch, row)), rows[:5]))
    top, below = worded[-1] if worded else [], rows[len(worded) :]
    if len(top) > _MOST_ATLAS_COLUMNS or len(axes_in(top)) < 3 or names_ends(top):
        return False
    # A matrix may have nodes called x, y and z: then the rest are letters too, or also beside it.
    if len(top) > 3 and all(len(name) == 1 for name in top):
        return False
    return not any(row[0].strip() and row[0] in top for row in below)
