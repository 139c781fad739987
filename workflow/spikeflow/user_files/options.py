"""The options for reading a user's file. Imports no numerical library."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import one_of
from spikeflow.basics.values import YES_OR_NO, Kind, known_keys

THRESHOLD = Kind("a number", float)
KEEP = Kind("a share of all pairs, above 0 and at most 1", float, lambda share: 0 < share <= 1)
SUBJECT = Kind("a whole number from 1", int, lambda number: number >= 1)
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
_EDGE_ROLES = ("source", "target", "weight")


class Option(NamedTuple):
    """`one(key, given)` returns the canonical value, or raises."""

    one: Callable[[str, Any], Any]
    meaning: str


def _name(key: str, given: Any) -> str:
    if not isinstance(given, str | int | os.PathLike) or isinstance(given, bool) or given == "":
        raise InputError(f"{key}: {given!r} is not allowed; give one name")
    return str(given)


def _file(key: str, given: Any) -> str:
    path = Path(_name(key, given)).expanduser()
    if not path.is_file():
        raise InputError(f"{key}: there is no file {str(given)!r} (looked for {path.absolute()})")
    return str(path)


def _labels(key: str, given: Any) -> str | list[str]:
    if isinstance(given, list | tuple):
        return [_name(key, label) for label in given]
    return _file(key, given)


def _separator(key: str, given: Any) -> str:
    separator = _SEPARATORS.get(str(given).lower(), str(given))
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n\0':
        raise InputError(f"{key}: {given!r} is not allowed; use one character, tab or space")
    return separator


def _columns(key: str, given: Any) -> dict[str, Any]:
    """From a mapping, `source=a,target=b`, or the source, target and weight in that order."""
    if isinstance(given, str):
        given = [part.strip() for part in given.split(",")]
        if all("=" in part for part in given):
            given = dict(part.split("=", 1) for part in given)
    if isinstance(given, list | tuple) and 2 <= len(given) <= 3:
        given = dict(zip(_EDGE_ROLES, given, strict=False))
    if not isinstance(given, Mapping):
        raise InputError(
            f"{key}: {given!r} is not allowed; name each column's role, as in "
            "{source: pre, target: post, weight: count}, or source=pre,target=post as a flag"
        )
    roles = known_keys(given, [*_EDGE_ROLES, "label", "coordinates", *"xyz"], key)
    axes = [roles.pop(axis) for axis in "xyz" if axis in roles]
    axes = roles.pop("coordinates", axes)
    if roles.get("weight", "") in (None, False):
        roles["weight"] = "none"
    columns: dict[str, Any] = {role: _name(f"{key}: {role}", roles[role]) for role in sorted(roles)}
    if axes:
        if not isinstance(axes, list | tuple) or not 2 <= len(axes) <= 3:
            raise InputError(f"{key}: coordinates: give a list of 2 or 3 columns")
        columns["coordinates"] = [_name(f"{key}: coordinates", axis) for axis in axes]
    return columns


OPTIONS = {
    "threshold": Option(THRESHOLD.one, "the least weight of an edge"),
    "keep": Option(KEEP.one, "the share of all pairs to keep, the strongest first"),
    "absolute": Option(YES_OR_NO.one, "rank edges by |weight|"),
    "subject": Option(SUBJECT.one, "which matrix of a stack, from 1"),
    "weights": Option(one_of("given", "drawn", "signed").one, "given, drawn or signed"),
    "directed": Option(YES_OR_NO.one, "whether the two directions are different connections"),
    "symmetrize": Option(one_of("sum", "mean", "max").one, "sum, mean or max of the directions"),
    "coordinates": Option(_file, "a file with the nodes' positions"),
    "labels": Option(_labels, "a file with the nodes' names"),
    "columns": Option(_columns, "such as source=pre,target=post,weight=count"),
    "variable": Option(_name, "which array, sheet or file of an archive"),
    "format": Option(one_of("edges", "matrix", "coordinates").one, "edges, matrix or coordinates"),
    "header": Option(YES_OR_NO.one, "whether the first row holds names"),
    "separator": Option(_separator, "one character, tab or space"),
    "comments": Option(YES_OR_NO.one, "whether a row that starts with # or % is a comment"),
    "verbatim": Option(YES_OR_NO.one, "take labels that look like slips"),
}
OFF_BY_DEFAULT = ("absolute", "verbatim")


def checked_options(mapping: Mapping[Any, Any], where: str) -> dict[str, Any]:
    """One graph's options as plain JSON data. Those at their default are left out."""
    given = known_keys(mapping, list(OPTIONS), where)
    options = {
        key: option.one(f"{where}: {key}", given[key])
        for key, option in OPTIONS.items()
        if given.get(key) is not None
    }
    if "threshold" in options and "keep" in options:
        raise InputError(f"{where}: set `threshold` or `keep`, not both")
    return {key: value for key, value in options.items() if value or key not in OFF_BY_DEFAULT}


def companion_files(options: Mapping[str, Any]) -> list[str]:
    """The other files whose content the graph depends on."""
    named = (options.get(key) for key in ("coordinates", "labels"))
    return list(dict.fromkeys(file for file in named if isinstance(file, str)))


@dataclass
class Reading:
    """One reading of one file: the checked options, and the notes that its steps leave."""

    threshold: float | None = None
    keep: float | None = None
    absolute: bool = False
    subject: int | None = None
    weights: str | None = None
    directed: bool | None = None
    symmetrize: str | None = None
    coordinates: str | None = None
    labels: str | list[str] | None = None
    columns: dict[str, Any] = field(default_factory=dict)
    variable: str | None = None
    format: str | None = None
    header: bool | None = None
    separator: str | None = None
    comments: bool | None = None
    verbatim: bool = False
    threads: int | None = 1
    notes: list[str] = field(default_factory=list)

    def count(self, number: int, note: str) -> None:
        """Leave a note such as "dropped {} self-loop(s)", unless there were none."""
        if number:
            self.notes.append(note.format(f"{number:,}").replace("(s)", "s" * (number != 1)))
