"""What `snakemake --report` says about the sweep."""

import json
from pathlib import Path

from spikeflow.basics.values import spell
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.study import DESCRIPTION, described_sweep

_MOST_VALUES = 30


def sweep_to_report(sweep: Sweep, arguments: list[str]) -> Sweep | None:
    """A report shows the tables as they are, so it takes the config that made them."""
    flags = {argument.partition("=")[0] for argument in arguments}
    if flags & {"--report", "--reporter"} and "--report-after-run" not in flags:
        return described_sweep(Path(sweep.home, DESCRIPTION))
    return None


def described(sweep: Sweep) -> list[str]:
    """A line for each key that is set. Users' names are quoted, and hold no line break."""
    lines = []
    for key, value in sweep.config.items():
        values = list(value) if isinstance(value, tuple | list | dict) else [value]
        if values not in ([], [None]) and key != "checkpoint_seconds":
            show = _quoted if isinstance(value, dict) else spell
            more = f", ... ({len(values):,} in all)" * (len(values) > _MOST_VALUES)
            lines.append(f"{key}: {', '.join(map(show, values[:_MOST_VALUES]))}{more}")
    return lines


def _quoted(name: str) -> str:
    return json.dumps(name, ensure_ascii=not name.isprintable())
