"""The entries of `networks:` and `compare:`."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.values import known_keys
from spikeflow.user_files.options import OPTIONS

_LONGEST_NAME = 48  # in bytes, each of which may take three characters in a folder's name


def parse_files(key: str, given: Any) -> dict[str, dict[str, Any]]:
    """Each file's name, with its path (as `file`) and the options for reading it."""
    known = ["file", "name", "variable", *OPTIONS]
    if isinstance(given, Mapping) and not any(str(k).lower() == "file" for k in given):
        given = [_named(name, entry) for name, entry in given.items()]
    files: dict[str, dict[str, Any]] = {}
    for item in given if isinstance(given, list) else [given] if given else []:
        entry = known_keys(item if isinstance(item, Mapping) else {"file": item}, known, key)
        path = Path(str(entry.get("file") or "")).expanduser()
        if not path.is_file():
            raise InputError(
                f"{key}: there is no file {entry.get('file')!r} (looked for {path.absolute()})"
            )
        name = str(entry.pop("name", None) or default_name(path))
        options = {
            option: OPTIONS[option].one(f"{key}: {option}", value)
            if option in OPTIONS
            else str(value)
            for option, value in entry.items()
        } | {"file": str(path)}
        if files.get(name) == options:
            continue
        if name.lower() in map(str.lower, files):
            raise InputError(f"{key}: two entries are called {name!r}; give one another `name`")
        if not 0 < len(name.encode()) <= _LONGEST_NAME:
            raise InputError(f"{key}: give {str(path)!r} a `name` of 1 to {_LONGEST_NAME} bytes")
        if key == "compare" and options.get("format") == "coordinates":
            raise InputError(f"compare: {name} has only coordinates; list it under `networks`")
        files[name] = options
    return files


def default_name(path: Path) -> str:
    """The file's name without its ending."""
    return Path(path.name.removesuffix(".gz")).stem


def _named(name: Any, entry: Any) -> dict[str, Any]:
    return {"name": name, **(entry if isinstance(entry, Mapping) else {"file": entry})}
