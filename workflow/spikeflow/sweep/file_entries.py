"""The entries of `networks:` and `compare:`."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.sweep.points import escaped
from spikeflow.user_files.cohorts import Member, expand
from spikeflow.user_files.options import companion_files

SUBJECT = "subject_name"  # in an entry, beside the options for reading it
_LONGEST_NAME = 144  # as spelled in a folder's name, which also holds the parameters

Entries = dict[str, dict[str, Any]]


def parse_files(key: str, given: Any) -> Entries:
    """The name of each single graph, with its path (as `file`) and the options for reading it."""
    files: Entries = {}
    add_members(files, key, (member for item in items_in(given) for member in expand(item, key)))
    return files


def items_in(given: Any) -> list[Any]:
    """From one item, a list of them, or a mapping of names to them."""
    if isinstance(given, Mapping) and not any(str(k).lower() == "file" for k in given):
        return [_named(name, entry) for name, entry in given.items()]
    return given if isinstance(given, list) else [given] if given else []


def add_members(files: Entries, key: str, members: Iterable[Member]) -> None:
    """One that is there already is left out."""
    taken = {name.lower() for name in files}  # some file systems do not tell cases apart
    for name, subject, options, _ in members:
        entry = options | ({SUBJECT: subject} if subject else {})
        if files.get(name) == entry:
            continue
        if name.lower() in taken:
            raise InputError(f"{key}: two entries are called {name!r}; give one another `name`")
        if not 0 < len(escaped(name)) <= _LONGEST_NAME:
            raise InputError(f"{key}: give {entry['file']!r} a shorter `name` than {name!r}")
        if key == "compare" and options.get("format") == "coordinates":
            raise InputError(f"compare: {name} has only coordinates; list it under `networks`")
        files[name] = entry
        taken.add(name.lower())


def read_options(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `read_network`."""
    return {key: value for key, value in entry.items() if key != SUBJECT}


def files_of(entry: Mapping[str, Any]) -> list[str]:
    """The entry's own file, then those of its coordinates and labels."""
    return [entry["file"], *companion_files(entry)]


def with_paths(entry: Mapping[str, Any], moved: Callable[[str], str]) -> dict[str, Any]:
    """The entry, with `moved` of each of its paths."""
    paths = {key: entry.get(key) for key in ("file", "coordinates", "labels")}
    return {**entry, **{key: moved(path) for key, path in paths.items() if isinstance(path, str)}}


def placeless(entry: Mapping[str, Any]) -> dict[str, Any]:
    """Without its files' folders. A file's name and content decide how it is read; where it lies
    does not, so a study can move."""
    return with_paths(entry, os.path.basename)


def _named(name: Any, entry: Any) -> dict[str, Any]:
    return {"name": name, **(entry if isinstance(entry, Mapping) else {"file": entry})}
