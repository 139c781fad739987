"""A whole fit through the workflow, to its figures.

The fit has 2,000 spike-flow runs at 200 regions, and the baselines' default grids. It is made for
one graph, and then, on the stored runs, for 100 made-up subjects: each is 200 time points drawn
with the group's correlations.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

from common import LEAST_ROUNDS, Options, show
from processes import by_column, workflow

_SWEEP = {"generate": False, "scale": "30..75:5", "alpha": "-7.5..-3:0.5", "replicates": 20}
_SUBJECTS, _TIME_POINTS = 100, 200
_MAIN = "schaefer200_main.csv"


def subjects_like(group: np.ndarray) -> np.ndarray:
    """Their correlation matrices."""
    values, vectors = np.linalg.eigh(group)
    mixing = vectors * np.sqrt(values.clip(0))
    noise = np.random.default_rng(1).standard_normal((_SUBJECTS, len(group), _TIME_POINTS))
    return np.array([np.corrcoef(mixing @ each) for each in noise])


def main(options: Options) -> None:
    """Print what each fit cost."""
    if not options.fmri:
        print("A whole fit is left out, since it needs --fmri.\n")
        return
    data = options.fmri.absolute()
    _fit(options.work, data, data / _MAIN, scale=50, alpha=-5, replicates=2)  # to compile
    rounds = [_fits(data) for _ in range(LEAST_ROUNDS)]
    show("A fit of 2,000 runs and the baselines, seconds", [by_column(rounds)])


def _fits(data: Path) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        stack = Path(folder, "subjects.npy")
        np.save(stack, subjects_like(np.loadtxt(data / _MAIN, delimiter=",")))
        return {
            "one graph, from nothing": _fit(Path(folder), data, data / _MAIN),
            "then 100 subjects": _fit(Path(folder), data, stack),
        }


def _fit(folder: Path, data: Path, file: Path, **sweep: float) -> float:
    entry = {"file": str(file), "holdout": str(data / "schaefer200_holdout.csv"), "keep": 0.1}
    entry["coordinates"] = str(data / "schaefer200_xyz.csv")
    (folder / "fit.json").write_text(json.dumps(_SWEEP | sweep | {"fit": [entry]}))
    return workflow(folder, "--configfile", "fit.json").seconds
