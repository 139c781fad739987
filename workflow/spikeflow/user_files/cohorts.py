"""Expand an entry into single graphs. Imports numerical libraries only for a possible stack."""

import glob
import os
import re
from collections.abc import Mapping
from itertools import product, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_RUNS
from spikeflow.basics.parameters import whole
from spikeflow.basics.values import known_keys, spell
from spikeflow.user_files.headers import holds_coordinates, listed
from spikeflow.user_files.opening import ARRAY_SUFFIXES, blaming, parsing, suffix_of, unpacked_name
from spikeflow.user_files.options import KEEP, OPTIONS, SUBJECT, THRESHOLD, Reading, checked_options


class Member(NamedTuple):
    """One graph of an entry."""

    name: str  # distinct within the entry
    subject: str | None  # None unless the entry is a glob, a list or a stack
    options: dict[str, Any]  # the arguments of `read_network`, with `file`
    group: str  # the name without the subject


def expand(entry: Any, where: str) -> list[Member]:
    """A graph for each file, subject, and value of `threshold` or `keep`.

    The entry is a mapping of `file`, `name` and options, or what `file` would be: a path, a glob,
    or a list of these. Coordinates get `format: coordinates`, whether or not the user wrote it.
    """
    entry = entry if isinstance(entry, Mapping) else {"file": entry}
    given = known_keys(entry, ["file", "name", *OPTIONS], where)
    title, picks = given.pop("name", None), given.pop("subject", None)
    files, is_cohort = files_in(given.pop("file", None), where)
    swept = "keep" if given.get("threshold") is None else "threshold"
    levels: tuple[float | None, ...] = (None,)
    if given.get(swept) is not None:
        levels = (KEEP if swept == "keep" else THRESHOLD).many(f"{where}: {swept}", given[swept])
    shared = [checked_options(given | {swept: level}, where) for level in levels]
    subjects = _subjects(files, is_cohort, picks, shared[0], where)
    if len(subjects) * len(shared) > MAX_RUNS:
        raise InputError(f"{where}: the entry has more than {MAX_RUNS:,} graphs")
    members = []
    for (subject, own), options in product(subjects, shared):
        stem = title or (None if is_cohort else unpacked_name(files[0]).stem)
        level = f"{swept}{spell(options[swept])}" if len(levels) > 1 else None
        name = "-".join(str(part) for part in (stem, subject, level) if part)
        group = "-".join(str(part) for part in (stem or "group", level) if part)
        members.append(Member(name, subject, options | own, group))
    return members


def level_in(name: str) -> str | None:
    """Such as "keep 0.1", if `expand` put that into the name."""
    match = re.search(r"(?:^|-)(keep|threshold)(-?\d[\d.e-]*)$", name)
    return f"{match[1]} {match[2]}" if match else None


def files_in(given: Any, where: str) -> tuple[list[Path], bool]:
    """The files, and whether they were given as a cohort, even one of a single file."""
    is_cohort = isinstance(given, list | tuple)
    files: list[Path] = []
    for item in given if is_cohort and given else [given]:
        path = Path(str(item or "")).expanduser()
        if path.is_file():
            files.append(path)
            continue
        matches = map(Path, glob.glob(str(path), recursive=True))  # noqa: PTH207 (may be absolute)
        found, is_cohort = sorted(filter(Path.is_file, matches), key=_natural), True
        if not found:
            raise InputError(f"{where}: there is no file {item!r} (looked for {path.absolute()})")
        files += found
    return list({os.path.abspath(file): file for file in files}.values()), is_cohort  # noqa: PTH100


def _natural(path: Path) -> list[Any]:
    """So that sub-2 comes before sub-10."""
    parts = re.split(r"(\d+)", str(path))
    return [(int(part), part) if k % 2 else part for k, part in enumerate(parts)]


def _subjects(
    files: list[Path], is_cohort: bool, picks: Any, options: dict[str, Any], where: str
) -> list[tuple[str | None, dict[str, Any]]]:
    """Each subject's name, and the options that only it has."""
    names = dict(zip(files, _file_names(files), strict=True))
    sizes = {file: _stack_size(file, options) for file in files}
    if picks is not None and is_cohort and not any(sizes.values()):
        files, picks = _picked(names, picks, where), None
    subjects: list[tuple[str | None, dict[str, Any]]] = []
    for file in files:
        own: dict[str, Any] = {"file": str(file)}
        if holds_coordinates(file, options):
            own["format"] = "coordinates"
        size, name = sizes[file], names[file] if is_cohort else None
        numbers = range(1, size + 1) if picks is None else SUBJECT.many(f"{where}: subject", picks)
        if numbers and numbers[-1] > max(size, 1):
            raise InputError(
                f"{where}: {file} has {size or 1} subject(s), so no number {numbers[-1]}"
            )
        if not size:
            subjects.append((name, own))
            continue
        prefix = f"{name}-" if name else ""
        subjects += [(f"{prefix}{number}", own | {"subject": number}) for number in numbers]
    return subjects


def _stack_size(file: Path, options: dict[str, Any]) -> int:
    """0 if the file is no stack."""
    if suffix_of(file) not in ARRAY_SUFFIXES:
        return 0
    from spikeflow.user_files.arrays import read_array

    with blaming(file), parsing(file):
        array, _ = read_array(file, Reading(**options))
    return len(array) if isinstance(array, list) else 0


def _file_names(files: list[Path]) -> list[str]:
    """The shortest of: the stems, the folders that differ, both, and the whole paths."""
    stems = [unpacked_name(file).stem for file in files]
    folders = _differing([list(file.absolute().parent.parts) for file in files])
    both = ["-".join(filter(None, pair)) for pair in zip(folders, stems, strict=True)]
    full = [
        "-".join(filter(None, (folder, file.name)))
        for folder, file in zip(folders, files, strict=True)
    ]
    for names in (stems, folders, both, full):
        if all(names) and len({name.lower() for name in names}) == len(files):
            return names
    return [f"{name}-{number}" for number, name in enumerate(full, 1)]


def _differing(rows: list[list[str]]) -> list[str]:
    """Each row without the parts that all rows start or end with."""
    for _ in ("start", "end"):
        shared = list(takewhile(lambda parts: len(set(parts)) == 1, zip(*rows, strict=False)))
        rows = [row[len(shared) :][::-1] for row in rows]
    return ["-".join(row) for row in rows]


def _picked(names: dict[Path, str], picks: Any, where: str) -> list[Path]:
    """By a file's name, the start of it, or the number that tells it from the others."""
    varying = _differing([re.findall(r"\d+|[^\W\d_]+", name) for name in names.values()])
    number_of = {f: int(part) for f, part in zip(names, varying, strict=True) if part.isdecimal()}
    chosen: set[Path] = set()
    for pick in map(str, picks if isinstance(picks, list | tuple) else [picks]):
        found = {f for f, name in names.items() if re.match(rf"{re.escape(pick)}($|[\W_])", name)}
        if not found and re.fullmatch(r"\d+|\d+\.\.[\d:]+", pick):
            numbers = set(whole(0, 10**18).many(f"{where}: subject", pick))
            found = {file for file, number in number_of.items() if number in numbers}
        if not found:
            raise InputError(
                f"{where}: there is no subject {pick!r} among {listed(list(names.values()))}"
            )
        chosen |= found
    return [file for file in names if file in chosen]
