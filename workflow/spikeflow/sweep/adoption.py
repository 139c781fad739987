"""The results of version 0.2.0 have no recipe. Tell which are current, without rewriting them."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from spikeflow.basics.errors import DamagedFile
from spikeflow.storage.content import verified
from spikeflow.storage.parquet import read, read_array
from spikeflow.sweep.settings import precision_for
from spikeflow.sweep.stages import MODEL, SCALING, kind_of

# The method of each stage that gives the numbers of 0.2.0. What is not adopted is computed again,
# and is superseded only if it comes out otherwise.
_METHODS = dict.fromkeys(
    (
        *("generate", "simulate", "extract", "path_lengths", "diameter", "clustering", "scaling"),
        *("small_world", "directed", "cores", "assortativity", "resilience", "evolution"),
    ),
    "1",
)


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
    if unit.stage.samples_paths:
        nodes = unit.input_records[0]["neurons"]
        if any(precision_for(nodes, record) != unit.precision for record in records):
            return False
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


def _run_holds(unit: Any) -> bool:
    if kind_of(unit.folder) == MODEL:
        return True
    return _is_run_on(Path(unit.inputs["synapses"]), unit.outputs)


def _is_run_on(synapses: Path, run: dict[str, str]) -> bool:
    """Whether the run has the network's synapses, and the energy that its weights give."""
    ends = [read_array(synapses, end) for end in ("source", "target")]
    for end, values in zip(("source", "target"), ends, strict=True):
        if not np.array_equal(values, read_array(run["flow"], end)):
            return False
    charge = read_array(run["charges"], "charge")
    terms = read_array(synapses, "weight") * np.abs(charge[ends[0]] - charge[ends[1]])
    energy = read(run["snapshots"])["energy"][-1].as_py()
    return bool(abs(terms.sum() - energy) <= 1e-9 * np.abs(terms).sum())
