"""Whole sweeps through the workflow, from nothing."""

import tempfile
from pathlib import Path
from typing import Any

import pandas as pd

from common import LEAST_ROUNDS, Options, show
from processes import by_column, workflow
from stages import show_stages

_CONFIG = Path(__file__).absolute().parent.parent / "config"
_FOUND = ["neurons", "synapses", "transfers", "stop_reason", "average_path_length"]
_FOUND += ["diameter_lower", "diameter_upper", "clustering"]


def paper(options: Options) -> None:
    """The default sweep with its compiling, and then the quick one without."""
    rounds = []
    for _ in range(LEAST_ROUNDS):
        with tempfile.TemporaryDirectory(dir=options.work) as folder:
            kernels, quick = f"{folder}/kernels", Path(folder, "quick")
            whole = workflow(folder, kernels=kernels)
            quick.mkdir()
            short = workflow(quick, "--configfile", str(_CONFIG / "quick.yaml"), kernels=kernels)
            rounds.append({"default, s": whole.seconds, "quick.yaml, s": short.seconds})
            if len(rounds) == LEAST_ROUNDS:
                show_stages(Path(folder, "results"))
    show("The paper", [by_column(rounds)])


def million(options: Options) -> None:
    """A simulation to its end. It is run once."""
    _large("A million neurons", options, radius=90, alpha=-2.5)


def ten_million(options: Options) -> None:
    """The largest graph of the growth study. It is run once."""
    growth = "--configfile", str(_CONFIG / "growth.yaml")
    _large("Ten million neurons", options, *growth, radius=282, alpha=-3.5, analyses=[], study="")


def _large(title: str, options: Options, *flags: str, **config: Any) -> None:
    with tempfile.TemporaryDirectory(dir=options.work) as folder:
        cost = workflow(folder, "tables", *flags, **config)
        runs = pd.read_parquet(Path(folder, "results/tables/runs.parquet"))
        show(title, [cost._asdict() | runs[_FOUND].to_dict("records")[0]])
        show_stages(Path(folder, "results"))
