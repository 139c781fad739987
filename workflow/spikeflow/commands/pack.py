"""`spikeflow pack`: one study as a zip archive, which loads and extends wherever it is unpacked."""

import os
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

import yaml

from spikeflow.basics.amounts import as_count, as_size
from spikeflow.basics.errors import InputError
from spikeflow.storage.atomic import whole_file
from spikeflow.storage.strict_json import dumps
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.config_text import as_yaml, moved_config
from spikeflow.sweep.desk import Desk, read_json
from spikeflow.sweep.file_entries import with_paths
from spikeflow.sweep.settings import study_name
from spikeflow.sweep.stages import CORE, FIT, SCALING_FOLDER
from spikeflow.sweep.study import (
    CONFIG,
    DESCRIPTION,
    REPORT,
    UNFINISHED,
    describe,
    gathered_analyses,
)
from spikeflow.sweep.survey import Survey
from spikeflow.sweep.terms import ENTRIES, users_digest

_MOST_NAMED = 10
_WORTH_DEFLATING = 1 << 16  # bytes; a larger Parquet file or PNG is compressed already


def pack(archive: Path | None, study: str | None, without_runs: bool, without_inputs: bool) -> None:
    """Write the archive, and say what is in it. It unpacks into one folder of its own name."""
    name, desk = study_name(study), Desk(Path())
    home = desk.results / "studies" / name if name else desk.results
    archive = archive or Path(f"{name or 'study'}.zip")
    if archive.suffix.lower() != ".zip":
        raise InputError(f"the archive's name must end in .zip, and {archive} does not")
    if archive.exists():
        raise InputError(f"{archive} exists already; remove it, or give another name")
    description, config, sweep = _finished(home, desk)
    runs = [] if without_runs else _runs_of(sweep, desk, description["command"])
    places = _places_of(config)
    inputs = {} if without_inputs else {place: path for path, place in places.items()}
    shown = [*home.glob("tables/[!.]*"), *home.glob("figures/[!.]*"), *(home / f for f in REPORT)]
    files = {file: file for file in (*map(str, sorted(shown)), *runs)} | inputs
    with (
        whole_file(archive) as file,
        ZipFile(file, "w", ZIP_DEFLATED, strict_timestamps=False) as out,
    ):
        top = archive.stem
        out.writestr(f"{top}/{home}/{CONFIG}", as_yaml(moved_config(config, places.__getitem__)))
        out.writestr(f"{top}/{home}/{DESCRIPTION}", dumps(_moved(description, places), 1) + "\n")
        for place, path in files.items():
            is_large = Path(path).stat().st_size > _WORTH_DEFLATING
            is_dense = is_large and path.endswith((".parquet", ".png"))
            out.write(path, f"{top}/{place}", ZIP_STORED if is_dense else ZIP_DEFLATED)
        for page, lines in _timings(desk.results, runs):
            out.writestr(f"{top}/{page}", lines)
    stored = f"{as_count(len(runs), 'file')} of runs" if runs else "no runs"
    print(f"Wrote {archive} ({as_size(archive.stat().st_size)}): tables, figures and {stored}.")
    _say_inputs(places, not without_inputs, bool(runs) and _has_own_graphs(sweep))
    print(f"To repeat or extend the study, unzip it and run this in {top}/:")
    print(f"  {description['command']}")


def _finished(home: Path, desk: Desk) -> tuple[dict[str, Any], dict[str, Any], Sweep]:
    """The study's description, config and sweep, if its files are all there and up to date."""
    if not ((home / DESCRIPTION).exists() or (home / UNFINISHED).exists()):
        names = ", ".join(each.name for each in sorted(desk.results.glob("studies/*/")))
        advice = f"--study can be {names}" if names else "run this in the folder that has results/"
        raise InputError(f"there is no study in {home.absolute()}; {advice}")
    if not desk.lock():
        raise InputError(f"the workflow is using {desk.results}; wait for it to end")
    if (home / UNFINISHED).exists():
        raise InputError(f"a sweep was begun in {home} and has not ended; run it to its end first")
    then = read_json(home / DESCRIPTION)
    if "command" not in then or not (home / CONFIG).exists():
        raise InputError(f"{home} lacks its {CONFIG} or {DESCRIPTION}; run its sweep once more")
    again = f"first run `{then['command']}`"
    for file, digest in then["files"].items():
        if (now := users_digest(file)) is None:
            raise InputError(f"the study was made from {file}, which is gone; put it back")
        if now != digest:
            raise InputError(f"the study is stale, as {file} has changed since; {again}")
    try:
        config = yaml.safe_load((home / CONFIG).read_bytes())
        sweep = Sweep.parse(config)
    except yaml.YAMLError, AttributeError:
        raise InputError(f"{home / CONFIG} is damaged; run the study's sweep once more") from None
    described = describe(sweep, desk.folder)
    if described["config"] != then["config"]:
        raise InputError(f"the study is stale, as {home / CONFIG} has been edited; {again}")
    if described["numbers"] != then["numbers"]:
        raise InputError(f"the study is stale, as spikeflow's methods have changed; {again}")
    tables = ["runs", *gathered_analyses(sweep), *["fit"] * bool(sweep.fits)]
    tables += ["comparison"] * bool(sweep.config["compare"])
    for name in (*(f"tables/{stem}.parquet" for stem in tables), *REPORT):
        if not (home / name).exists():
            raise InputError(f"the study is unfinished, as {home / name} is missing; {again}")
    return then, config, sweep


def _runs_of(sweep: Sweep, desk: Desk, command: str) -> list[str]:
    """The stored files that the study rests on, which must all be current."""
    survey = Survey(sweep, desk, tidy=False, say=print)
    files: list[str] = []
    for stage in (*CORE, *sweep.analyses.values(), FIT):
        survey.add(stage)
        if pending := survey.pending[stage]:
            raise InputError(
                f"{stage.name} is missing or stale in {as_count(len(pending), 'folder')}, such as "
                f"{min(pending)}; first run `{command}`, or pack --without-runs"
            )
        for folder in survey.loads[stage]:
            files += stage.outputs(str(desk.results), folder).values()
    if Path(sweep.home, "tables/scaling.parquet").exists():
        files += map(str, desk.results.glob(f"{SCALING_FOLDER}/scaling.parquet"))
    return files


def _places_of(config: dict[str, Any]) -> dict[str, str]:
    """Where each of the user's files goes."""
    paths: list[str] = []

    def noted(path: str) -> str:
        paths.append(path)
        return path

    moved_config(config, noted)
    singles = [path for path in (*config["measures"], config["figure_style"]) if path]
    groups = [[path for path in paths if path not in singles], *([path] for path in singles)]
    return {path: place for group in groups for path, place in _placed_together(group).items()}


def _placed_together(paths: list[str]) -> dict[str, str]:
    """If any lies outside the folder, all go below inputs/. They keep their names and the folders
    that tell them apart, as a cohort's subjects are named by those."""
    if not any(Path(path).is_absolute() or ".." in Path(path).parts for path in paths):
        return {path: path for path in paths}
    whole = {path: Path(os.path.normpath(Path(path).absolute())) for path in paths}
    shared = os.path.commonpath([file.parent for file in whole.values()])
    return {
        path: str(PurePosixPath("inputs", file.relative_to(shared))) for path, file in whole.items()
    }


def _moved(description: dict[str, Any], places: dict[str, str]) -> dict[str, Any]:
    """With the paths that the files have in the archive. No number depends on those."""
    config, moved = dict(description["config"]), places.__getitem__
    for key in ENTRIES.values():
        config[key] = {name: with_paths(entry, moved) for name, entry in config[key].items()}
    config["fit"] = {
        name: own | {"source": with_paths(own["source"], moved)}
        for name, own in config["fit"].items()
    }
    config["measures"] = {name: moved(file) for name, file in config["measures"].items()}
    config["figure_style"] = places.get(config["figure_style"])
    files = {moved(file): digest for file, digest in description["files"].items()}
    return description | {"config": config, "files": files}


def _timings(results: Path, runs: list[str]) -> Iterator[tuple[Path, str]]:
    """The lines of each page of timings that are of these runs, for the table `timings`."""
    folders = {file.rpartition("/")[0].removeprefix(f"{results}/") for file in runs}
    for page in sorted(results.glob("logs/timings/*.tsv")) if runs else ():
        with page.open(errors="replace") as lines:
            own = "".join(line for line in lines if folders.intersection(line.split("\t")[1:2]))
        if own:
            yield page, own


def _has_own_graphs(sweep: Sweep) -> bool:
    return any(sweep.config[key] for key in ENTRIES.values())


def _say_inputs(places: dict[str, str], are_packed: bool, are_in_runs: bool) -> None:
    if not places:
        return
    count = f"{len(places):,} of your own files"
    if are_packed:
        print(f"It holds {count}, which may be private (--without-inputs leaves them out):")
    else:
        print(f"It lacks {count}. To run the study, they must be put in these places:")
    for path, place in list(places.items())[:_MOST_NAMED]:
        print(f"  {place}" + f" (from {path})" * (path != place))
    if len(places) > _MOST_NAMED:
        print(f"  and {len(places) - _MOST_NAMED:,} more, which {CONFIG} lists")
    if are_in_runs and not are_packed:
        print("The runs still hold your graphs as they were read; --without-runs leaves those out.")
