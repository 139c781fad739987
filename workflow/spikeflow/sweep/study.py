"""study.json says which sweep, code and files a folder's tables and figures came from."""

from pathlib import Path
from typing import Any

import spikeflow
from spikeflow.basics.sources import digest_of
from spikeflow.storage.strict_json import strict
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.desk import read_json
from spikeflow.sweep.file_entries import files_of
from spikeflow.sweep.methods import method_of
from spikeflow.sweep.points import UNSPOKEN
from spikeflow.sweep.settings import SAMPLING
from spikeflow.sweep.stages import CORE, FIT
from spikeflow.sweep.terms import ENTRIES, users_digest

DESCRIPTION = "study.json"
UNFINISHED = "unfinished.json"  # the same, for a sweep that has started but has no tables yet
SWEEP = "sweep"


def describe(sweep: Sweep, cache_folder: Path) -> dict[str, Any]:
    """`numbers` has a digest of all that decides the sweep's tables, and each analysis's."""
    config = {key: value for key, value in sweep.config.items() if key != "checkpoint_seconds"}
    entries = [entry for key in ENTRIES.values() for entry in config[key].values()]
    files = {file: users_digest(file) for entry in entries for file in files_of(entry)}
    measures = {file: users_digest(file) for file in config["measures"].values()}
    core = {stage.name: method_of(stage, cache_folder) for stage in CORE}
    analyses = {name: method_of(stage, cache_folder) for name, stage in sweep.analyses.items()}
    points = {
        key: value
        for key, value in sweep.only_points().items()
        if key not in UNSPOKEN or value != (UNSPOKEN[key],)
    }
    whole = digest_of(points, config["compare"], [config[key] for key in SAMPLING], files, core)
    numbers = {SWEEP: whole} | {name: digest_of(whole, each) for name, each in analyses.items()}
    if sweep.fits:
        analyses[FIT.name] = method_of(FIT, cache_folder)
        numbers[FIT.name] = digest_of(whole, analyses[FIT.name], list(sweep.fits))
    return dict(
        strict(
            {
                "spikeflow": spikeflow.__version__,
                "config": config,
                "methods": core | analyses,
                "files": files | measures,
                "numbers": numbers,
            }
        )
    )


def holds_sweep(home: Path, description: dict[str, Any]) -> bool:
    """Whether the folder's study.json has the same sweep, whatever its analyses are."""
    then = read_json(home / DESCRIPTION).get("numbers", {})
    return bool(then.get(SWEEP) == description["numbers"][SWEEP])


def described_sweep(file: Path) -> Sweep | None:
    """The sweep of a study.json or an unfinished.json, if there is one."""
    description = read_json(file)
    return Sweep.restore(description["config"]) if description else None
