"""A whole fit through the workflow, to its figures: `python benchmarks/fit_sweep.py data/fmri`.

The folder is that of `spikeflow example fmri`. The fit has 2,000 spike-flow runs at 200 regions,
and the baselines' default grids. It is made for one graph, and then, on the stored runs, for 100
made-up subjects: each is 200 time points drawn with the group's correlations.
"""

import json
import sys
import tempfile
from pathlib import Path

import numpy as np

from batches import cost_of
from common import show, show_machine
from spikeflow.basics.machine import available_cores

_SWEEP = {"generate": False, "scale": "30..75:5", "alpha": "-7.5..-3:0.5", "replicates": 20}
_SUBJECTS, _TIME_POINTS = 100, 200


def subjects_like(group: np.ndarray) -> np.ndarray:
    """Their correlation matrices."""
    values, vectors = np.linalg.eigh(group)
    mixing = vectors * np.sqrt(values.clip(0))
    noise = np.random.default_rng(1).standard_normal((_SUBJECTS, len(group), _TIME_POINTS))
    return np.array([np.corrcoef(mixing @ each) for each in noise])


def main(data: Path) -> None:
    """Print what each fit cost."""
    main_group, rows = data / "schaefer200_main.csv", []
    entry = {"holdout": str(data / "schaefer200_holdout.csv"), "keep": 0.1}
    entry["coordinates"] = str(data / "schaefer200_xyz.csv")
    with tempfile.TemporaryDirectory() as folder:
        stack = Path(folder, "subjects.npy")
        np.save(stack, subjects_like(np.loadtxt(main_group, delimiter=",")))
        for name, file in (("one graph, from nothing", main_group), ("then 100 subjects", stack)):
            config = _SWEEP | {"fit": [entry | {"file": str(file)}]}
            Path(folder, "fit.json").write_text(json.dumps(config))
            flags = ["--cores", str(available_cores()), "--configfile", "fit.json"]
            cost = cost_of(["-m", "spikeflow", "run", *flags], folder)
            rows.append({"fit": name, "seconds": cost.seconds, "CPU seconds": cost.cpu_seconds})
    show("A fit of 2,000 runs and the baselines", rows)


if __name__ == "__main__":
    show_machine()
    main(Path(sys.argv[1]).absolute())
