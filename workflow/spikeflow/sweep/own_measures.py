"""The entries of `measures:`."""

import re
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.sweep.methods import DRAWS, STUDY_JOBS
from spikeflow.sweep.signatures import signature_in
from spikeflow.sweep.stages import STAGES

# A measure's name is that of its stored files, its jobs, its tables and its figure.
_TAKEN = {
    *STAGES,
    *STUDY_JOBS,
    *DRAWS,
    *(stem for stage in STAGES.values() for stem in stage.writes),
}
_TAKEN |= {"runs", "summary", "timings", "table1", "claims", "checkpoint", "sweep"}
_TAKEN_FORMS = r"fig\d_.*|fit_.*|overview(_\d+)?|.*_summary"


def parse_measures(given: Any) -> dict[str, str]:
    """The path of each file, by its name without `.py`."""
    measures: dict[str, str] = {}
    for item in given if isinstance(given, list | tuple) else [given] if given else []:
        file = Path(str(item)).expanduser()
        name = file.stem.lower()
        if not file.is_file():
            raise InputError(f"measures: there is no file {item!r} (looked for {file.absolute()})")
        if not re.fullmatch(r"[a-z][a-z0-9_-]{0,59}\.py", file.name.lower()):
            raise InputError(
                f"measures: rename {item!r}: its table is named after it, so use a letter, then up "
                "to 59 letters, digits, _ or -, then .py"
            )
        if name in _TAKEN or re.fullmatch(_TAKEN_FORMS, name):
            raise InputError(f"measures: rename {item!r}: spikeflow's own files use that name")
        if not file.samefile(measures.setdefault(name, str(file))):
            raise InputError(f"measures: two files are called {file.name}; rename one")
        signature_in(file)
    return measures
