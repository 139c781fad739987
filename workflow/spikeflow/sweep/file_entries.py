"""The entries of `networks:` and `compare:`."""

from collections.abc import Mapping
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.sweep.points import escaped
from spikeflow.user_files.cohorts import expand
from spikeflow.user_files.options import companion_files

SUBJECT = "subject_name"  # in an entry, beside the options for reading it
_LONGEST_NAME = 144  # as spelled in a folder's name, which also holds the parameters


def parse_files(key: str, given: Any) -> dict[str, dict[str, Any]]:
    """The name of each single graph, with its path (as `file`) and the options for reading it."""
    if isinstance(given, Mapping) and not any(str(k).lower() == "file" for k in given):
        given = [_named(name, entry) for name, entry in given.items()]
    files: dict[str, dict[str, Any]] = {}
    taken: set[str] = set()  # in lower case: some file systems do not tell cases apart
    for item in given if isinstance(given, list) else [given] if given else []:
        for name, subject, options in expand(item, key):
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
    return files


def read_options(entry: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `read_network`."""
    return {key: value for key, value in entry.items() if key != SUBJECT}


def files_of(entry: Mapping[str, Any]) -> list[str]:
    """The entry's own file, then those of its coordinates and labels."""
    return [entry["file"], *companion_files(entry)]


def _named(name: Any, entry: Any) -> dict[str, Any]:
    return {"name": name, **(entry if isinstance(entry, Mapping) else {"file": entry})}
