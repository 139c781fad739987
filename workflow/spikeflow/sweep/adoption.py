"""The results of version 0.2.0 have no recipe. Tell which are current, without rewriting them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from spikeflow.basics.errors import DamagedFile
from spikeflow.storage.content import verified
from spikeflow.storage.parquet import read, read_array, read_arrays
from spikeflow.sweep.settings import precision_for
from spikeflow.sweep.stages import MODEL, SCALING, kind_of

# The method of each stage that gives the numbers of 0.2.0, except in the cases below. What is not
# adopted is computed again, and is superseded only if it comes out otherwise.
_METHODS = {
    **dict.fromkeys(["generate", "extract", "diameter", "clustering", "scaling"], "1"),
    **dict.fromkeys(["cores", "assortativity"], "1"),
    **dict.fromkeys(["simulate", "small_world", "directed", "resilience"], "2"),
    **dict.fromkeys(["path_lengths", "evolution"], "3"),
}
# 0.2.0 did not bound the work of sampled paths, and gave looser bounds on their diameter.
_SAMPLING_ABOVE = dict.fromkeys(["small_world", "resilience", "evolution"], 20_000)  # neurons


def can_adopt(unit: Any) -> bool:
    """Whether a unit whose outputs are all whole, and without recipes, is current.

    They were made from the present inputs, since `Unit.store` moves them aside with an input.
    """
    records = list(unit.stored.values())
    if _METHODS.get(unit.stage.name) != unit.terms.method:
        return False
    if any(record["versions"]["spikeflow"] != "0.2.0" for record in records):
        return False
    if unit.stage.name == "simulate":
        return _run_holds(unit)
    if unit.stage.samples_paths and not _has_exact_paths(unit):
        return False
    if unit.stage.name in _SAMPLING_ABOVE:
        return "network" not in unit.point and unit.neurons <= _SAMPLING_ABOVE[unit.stage.name]
    # After a user's file was edited, an interrupted 0.2.0 could leave measures of the old one.
    return "network" not in unit.point


def repeats_release(unit: Any) -> bool:
    """Whether computing the unit is sure to give what 0.2.0 gave in its folder."""
    return bool(unit.stage.name == "generate" and unit.terms.method == _METHODS["generate"])


def released_timing(unit: Any) -> Path | None:
    """The data of Figs. 6 and 7, which 0.2.0 kept among its tables only."""
    file: Path = unit.results / "tables/scaling.parquet"
    if unit.stage is SCALING and unit.terms.method == _METHODS["scaling"]:
        with suppress(OSError, DamagedFile):
            if verified(file)["versions"]["spikeflow"] == "0.2.0":
                return file
    return None


def _has_exact_paths(unit: Any) -> bool:
    then = (precision_for(unit.neurons, record) for record in unit.stored.values())
    return unit.precision is None and not any(then)


def _run_holds(unit: Any) -> bool:
    """0.2.0 called some chains frozen while they still moved."""
    from spikeflow.dynamics.frozen import is_frozen  # it loads numba
    from spikeflow.storage.stored import load

    end = read(unit.outputs["snapshots"]).to_pylist()[-1]
    charge = read_array(unit.outputs["charges"], "charge")
    if kind_of(unit.folder) != MODEL and not _is_run_on(unit, charge, end["energy"]):
        return False
    if end["stop_reason"] != "frozen" or unit.point["iterations"] != "frozen":
        return True
    return is_frozen(
        load(unit.results / unit.folder).weights, charge, unit.point["beta"], threads=1
    )


def _is_run_on(unit: Any, charge: np.ndarray, energy: float) -> bool:
    """Whether the run has the network's synapses, and the energy that its weights give."""
    _, (source, target, weight) = read_arrays(unit.inputs["synapses"], "source", "target", "weight")
    if not np.array_equal(
        [source, target], read_arrays(unit.outputs["flow"], "source", "target")[1]
    ):
        return False
    terms = weight * np.abs(charge[source] - charge[target])
    return bool(abs(terms.sum() - energy) <= 1e-9 * np.abs(terms).sum())
