"""A whole fit through the workflow, to its figures.

The fit has 2,000 spike-flow runs at 200 regions,
and the baselines' default grids. It is made for one graph, and then, on the stored runs, for 100
made-up subjects: each is 200 time points drawn with the group's correlations.
"""

import json
import tempfile
from pathlib import Path

import numpy as np

from common import LEAST_ROUNDS, Options, show
from processes import by_column, workflow

_SWEEP = {"generate": False, "scale": "30..75:5", "alpha": "-7.5..-3:0.5", "replicates": 20}
_SUBJECTS, _TIME_POINTS = 100, 200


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
    rounds = [_fits(options.fmri.absolute()) for _ in range(LEAST_ROUNDS)]
    show("A fit of 2,000 runs and the baselines, seconds", [by_column(rounds)])


def _fits(data: Path) -> dict[str, float]:
    main_group, seconds = data / "schaefer200_main.csv", {}
    entry = {"holdout": str(data / "schaefer200_holdout.csv"), "keep": 0.1}
    entry["coordinates"] = str(data / "schaefer200_xyz.csv")
    with tempfile.TemporaryDirectory() as folder:
        stack = Path(folder, "subjects.npy")
        np.save(stack, subjects_like(np.loadtxt(main_group, delimiter=",")))
        for name, file in (("one graph, from nothing", main_group), ("then 100 subjects", stack)):
            config = _SWEEP | {"fit": [entry | {"file": str(file)}]}
            Path(folder, "fit.json").write_text(json.dumps(config))
            seconds[name] = workflow(folder, "--configfile", "fit.json").seconds
    return seconds
