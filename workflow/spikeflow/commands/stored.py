"""`spikeflow stored` and `spikeflow clean`: what results/ holds, and tidying it."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from spikeflow.basics.amounts import as_count, as_size
from spikeflow.basics.errors import InputError
from spikeflow.storage.superseded import shelves
from spikeflow.sweep.desk import Desk
from spikeflow.sweep.study import DESCRIPTION, UNFINISHED, described_sweep

_TOPS = ("runs", "compare", "fits")
_MIRRORS = ("", "logs", "benchmarks")  # the folders of a run lie below each


def list_stored(results: Path, verbose: bool) -> None:
    """Print the size of each study, of the runs, and of what can be removed."""
    studies = _studies(results)
    for home, folders in studies.items():
        name = "results" if home == results else f"study {home.name}"
        _show(f"{name}: tables and figures", [home / "tables", home / "figures"])
        _show(f"{name}: the runs that it uses", [results / f for f in folders], below=False)
    unused = list(_unused(results, studies))
    _show("unused by any study" if studies else "runs of no known study", unused)
    for folder in unused if verbose else ():
        _show(f"  {folder}", [folder])
    for shelf in reversed(shelves(results)):
        _show(f"superseded on {shelf.name}", [shelf])
    _show("in all, with logs", [results])


def clean(results: Path, superseded: bool, unused: bool) -> None:
    """Remove what was asked for, and say how much that was."""
    if not (superseded or unused):
        raise InputError("say what to remove: --superseded, --unused or both")
    studies, desk = _studies(results), Desk(results.parent)
    if not desk.lock():
        raise InputError(f"the workflow is using {results}; wait for it to end")
    unexplained = [
        runs.parent
        for runs in (
            *results.glob("tables/runs.parquet"),
            *results.glob("studies/*/tables/runs.parquet"),
        )
        if not (runs.parents[1] / DESCRIPTION).exists()
    ]
    if unused and (unexplained or not studies):
        raise InputError(
            f"nothing says which runs {[*unexplained, results][0]} uses; run its sweep once more"
        )
    doomed = shelves(results) if superseded else []
    for folder in list(_unused(results, studies)) if unused else ():
        doomed += [results / mirror / folder.relative_to(results) for mirror in _MIRRORS]
    _show("removed", doomed)
    for folder in filter(Path.exists, doomed):
        shutil.rmtree(folder)


def _studies(results: Path) -> dict[Path, set[str]]:
    """The folders that each study's tables rest on, or that a sweep begun there will use."""
    if not results.is_dir():
        raise InputError(f"there is no folder {results}")
    studies: dict[Path, set[str]] = {}
    for home in (results, *sorted(results.glob("studies/*/"))):
        for file in filter(Path.exists, (home / DESCRIPTION, home / UNFINISHED)):
            if not (sweep := described_sweep(file)):
                raise InputError(f"{file} is damaged; run that study again to rewrite it")
            studies.setdefault(home, set()).update(*sweep.loads.values())
    return studies


def _unused(results: Path, studies: dict[Path, set[str]]) -> Iterator[Path]:
    """The topmost folders that no study needs."""
    used = set(_TOPS).union(*studies.values())
    for top in _TOPS:
        for place, folders, _ in os.walk(results / top):
            above = os.path.relpath(place, results)
            for name in [name for name in sorted(folders) if f"{above}/{name}" not in used]:
                folders.remove(name)
                yield Path(place, name)


def _show(what: str, folders: list[Path], below: bool = True) -> None:
    sizes = []
    for folder in folders:
        for place, subfolders, files in os.walk(folder):
            sizes += [os.lstat(f"{place}/{name}").st_size for name in files]
            if not below:
                subfolders.clear()
    print(f"{as_size(sum(sizes)):>8}  {as_count(len(sizes), 'file'):>15}  {what}")
