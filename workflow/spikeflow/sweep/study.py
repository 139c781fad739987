"""study.json says which sweep, code and files a folder's tables and figures came from, and
config.yaml repeats them."""

import platform
import shlex
from importlib.metadata import version
from pathlib import Path
from typing import Any

import spikeflow
from spikeflow.basics.sources import digest_of
from spikeflow.figures.style_file import read_style
from spikeflow.storage.atomic import write_text
from spikeflow.storage.strict_json import dumps, strict
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.desk import read_json
from spikeflow.sweep.file_entries import files_of, with_paths
from spikeflow.sweep.methods import method_of
from spikeflow.sweep.points import UNSPOKEN
from spikeflow.sweep.settings import SAMPLING
from spikeflow.sweep.stages import COMPARED, CORE, FIT
from spikeflow.sweep.terms import ENTRIES, users_digest

DESCRIPTION = "study.json"
UNFINISHED = "unfinished.json"  # the same, for a sweep that has started but has no tables yet
CONFIG = "config.yaml"
REPORT = ("report.html", "methods.md")
BESIDE_TABLES = (DESCRIPTION, CONFIG, *REPORT)
SWEEP = "sweep"
_RUN = ("spikeflow", "run", "--cores", "all", "--configfile")
_LIBRARIES = ("numpy", "scipy", "numba", "llvmlite", "pandas", "pyarrow", "networkx", "matplotlib")


def describe(sweep: Sweep, cache_folder: Path) -> dict[str, Any]:
    """`numbers` has a digest of all that decides the sweep's tables, and each analysis's."""
    config = {key: value for key, value in sweep.config.items() if key != "checkpoint_seconds"}
    files = {file: users_digest(file) for file in _input_files(config)}
    style = config["figure_style"]

    def identity(file: str) -> str:
        return f"{Path(file).name} {files[file]}"

    core = {stage.name: method_of(stage, cache_folder) for stage in CORE}
    analyses = {name: method_of(stage, cache_folder) for name, stage in sweep.analyses.items()}
    points = {
        key: value
        for key, value in sweep.only_points().items()
        if key not in UNSPOKEN or value != (UNSPOKEN[key],)
    }
    read = {
        key: {name: with_paths(entry, identity) for name, entry in config[key].items()}
        for key in ENTRIES.values()
    }
    whole = digest_of(points | read, [config[key] for key in SAMPLING], core)
    numbers = {SWEEP: whole} | {name: digest_of(whole, each) for name, each in analyses.items()}
    if sweep.fits:
        analyses[FIT.name] = method_of(FIT, cache_folder)
        atlases = [identity(own["source"]["file"]) for own in config[FIT.name].values()]
        numbers[FIT.name] = digest_of(whole, analyses[FIT.name], list(sweep.fits), atlases)
    return dict(
        strict(
            {
                "spikeflow": spikeflow.__version__,
                "config": config,
                "methods": core | analyses,
                "files": files,
                "style": read_style(style) if style else {},
                "command": shlex.join([*_RUN, f"{sweep.home}/{CONFIG}"]),
                "numbers": numbers,
            }
        )
    )


def _input_files(config: dict[str, Any]) -> list[str]:
    """The paths of the user's graphs, coordinates, labels, measures and style."""
    entries = [entry for key in ENTRIES.values() for entry in config[key].values()]
    entries += [own["source"] for own in config[FIT.name].values()]
    files = [file for entry in entries for file in files_of(entry)]
    own = [*config["measures"].values(), config["figure_style"]]
    return list(dict.fromkeys([*files, *filter(None, own)]))


def explain(home: Path, description: dict[str, Any], config_text: str) -> None:
    """Bring study.json and config.yaml up to date. The versions stay those of the numbers."""
    then = read_json(home / DESCRIPTION)
    if then.get("numbers") == description["numbers"] and "versions" in then:
        now = description | {key: then[key] for key in ("spikeflow", "versions")}
    else:
        versions = {name: version(name) for name in _LIBRARIES}
        now = description | {"versions": {"python": platform.python_version(), **versions}}
    if now != then:
        remove_report(home)
        write_text(home / DESCRIPTION, dumps(now, indent=1) + "\n")
    if not (home / CONFIG).exists() or (home / CONFIG).read_bytes() != config_text.encode():
        write_text(home / CONFIG, config_text)
    (home / UNFINISHED).unlink(missing_ok=True)


def remove_report(home: Path) -> None:
    """Call it when anything that the report shows has changed."""
    for name in REPORT:
        (home / name).unlink(missing_ok=True)


def holds_numbers(home: Path, description: dict[str, Any]) -> bool:
    """Whether the folder's study.json has the same sweep, with the same analyses."""
    return bool(read_json(home / DESCRIPTION).get("numbers") == description["numbers"])


def gathered_analyses(sweep: Sweep) -> list[str]:
    """Those that have a table. Without runs, one that needs a run has nothing to work on."""
    has_runs = sweep.config["generate"] or sweep.config["networks"]
    return [name for name, stage in sweep.analyses.items() if has_runs or COMPARED in stage.reads]


def holds_sweep(home: Path, description: dict[str, Any]) -> bool:
    """Whether the folder's study.json has the same sweep, whatever its analyses are."""
    then = read_json(home / DESCRIPTION).get("numbers", {})
    return bool(then.get(SWEEP) == description["numbers"][SWEEP])


def described_sweep(file: Path) -> Sweep | None:
    """The sweep of a study.json or an unfinished.json, if there is one."""
    description = read_json(file)
    return Sweep.restore(description["config"]) if description else None
