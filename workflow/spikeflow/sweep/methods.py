"""A stage's method is the version of its numbers. A stored result of another method is stale.

methods.json gives each stage a number, and the digest of the code that is known to have that
method. Other code is a method of its own, until `spikeflow pin` says that it changes no number.
"""

import json
from contextlib import suppress
from functools import cache
from pathlib import Path

from spikeflow.basics.code_digest import EVERYTHING, code_digest, numbers_digest
from spikeflow.basics.sources import file_digest, file_of, package_digest
from spikeflow.storage.atomic import write_text
from spikeflow.sweep.stages import ANALYSE, ANALYSES, OWN_MEASURE, STAGES, Stage

PINS = Path(__file__).with_name("methods.json")
EDITED = "+edit."
STUDY_JOBS = (
    "open_study",
    "open_analyses",
    "gather",
    "claims",
    "gather_analysis",
    "gather_fit",
    "comparison",
    "gather_scaling",
    "draw",
    "report",
)
# These rules all run the job `draw`, each for the figures of one job that gathers.
DRAWS = {
    "draw": "gather",
    "draw_scaling": "gather_scaling",
    "draw_analysis": "gather_analysis",
    "draw_fit": "gather_fit",
    "draw_comparison": "comparison",
}
_PRESENT = {"gather_analysis": "tables", "draw": "figures"}
_MEASURES = "own_measure"  # the code around every user's measure
_CODE = {name: stage.code for name, stage in STAGES.items() if stage.writes}
_CODE[_MEASURES] = [ANALYSE, OWN_MEASURE]


def method_of(stage: Stage, cache_folder: Path) -> str:
    """That of a user's measure includes their file."""
    known = methods(cache_folder)
    if stage.users_file:
        return f"{known[_MEASURES]}+{file_digest(stage.users_file)[:16]}"
    return known.get(stage.name, "")


@cache
def methods(cache_folder: Path) -> dict[str, str]:
    """The method of each stage, and a digest of the code of each job that writes into a study."""
    cached = cache_folder / f"code-{package_digest()}.json"  # parsing would slow every job
    digests = None
    with suppress(OSError, ValueError):
        digests = json.loads(cached.read_bytes())
    if digests is None:
        digests = {name: _digest(code) for name, code in _CODE.items()}
        for job in STUDY_JOBS:
            by_name = _presenters(_PRESENT[job]) if job in _PRESENT else []
            digests[job] = code_digest((f"spikeflow.jobs.{job}", "run"), *by_name)
        with suppress(OSError):
            write_text(cached, json.dumps(digests))
    pins = json.loads(PINS.read_bytes())
    for name in _CODE:
        pin, code = pins.get(name, {"method": 1, "code": None}), digests[name]
        digests[name] = str(pin["method"]) + ("" if code == pin["code"] else EDITED + code)
    return dict(digests)


def pin() -> list[str]:
    """Declare that the code as it is has the methods in methods.json. Returns what changed."""
    old = json.loads(PINS.read_bytes())
    new = {
        name: {"method": old.get(name, {}).get("method", 1), "code": _digest(code)}
        for name, code in _CODE.items()
    }
    lines = ",\n".join(f'  "{name}": {json.dumps(entry)}' for name, entry in new.items())
    write_text(PINS, f"{{\n{lines}\n}}\n")
    return [name for name in new if new[name] != old.get(name)]


def _presenters(kind: str) -> list[tuple[str, str]]:
    """The modules that make the analyses' tables or figures, which are imported by name."""
    names = [*(stage.name for stage in ANALYSES), "measure"]
    modules = [f"spikeflow.{kind}.{name}" for name in names]
    return [(module, EVERYTHING) for module in modules if file_of(module).exists()]


def _digest(code: list[tuple[str, str]]) -> str:
    return numbers_digest(*code, ("spikeflow.jobs.task", "Task"))
