"""A fit of one model to all the graphs on one atlas is a unit. This says what defines it."""

from collections.abc import Iterator, Mapping
from typing import Any

from spikeflow.basics.parameters import NETWORK, RUN, WIRED, Axis, axes_of
from spikeflow.basics.sources import digest_of
from spikeflow.storage.strict_json import strict
from spikeflow.sweep.file_entries import placeless
from spikeflow.sweep.fit_entries import KINDS, SPIKE_FLOW, THINNED
from spikeflow.sweep.points import (
    FIXED,
    Point,
    combinations,
    compared_folder,
    escaped,
    folder_of,
    grid_of,
)
from spikeflow.sweep.stages import FITTED, STAGES, Stage

Fit = dict[str, Any]  # plain JSON data, so that it has one digest wherever it is read


def fits_of(config: Mapping[str, Any]) -> dict[str, Fit]:
    """By their folders. Those of two studies differ unless the fits are the same."""
    fits = {}
    for atlas, own in config["fit"].items():
        for model, grid in config["fit_models"].items():
            swept = {axis.name: config[axis.name] for axis in _axes(model)} | grid
            fit = {"atlas": atlas, **own, "model": model, "seed": config["seed"]}
            fit["replicates"] = swept.pop("replicates", config["replicates"])
            fit |= {"grid": swept, "fresh_runs": config["fresh_runs"]}
            fit[FIXED] = config[FIXED] and model == SPIKE_FLOW
            fit = strict(fit)
            terms = digest_of(placeless_fit(fit))
            fits[f"{FITTED}network={escaped(atlas)}+model={model}+terms={terms}"] = fit
    return fits


def placeless_fit(fit: Fit) -> Fit:
    """Without the folder of its atlas's file."""
    return fit | {"source": placeless(fit["source"])}


def grid_points(fit: Fit) -> Iterator[Point]:
    """The model's parameters at each point of its grid."""
    values = {name: KINDS[name].many(name, each) for name, each in fit["grid"].items()}
    axes = _axes(fit["model"])
    return grid_of(axes, values) if axes else combinations(list(values), values)


def sample_point(fit: Fit, point: Point, replicate: int) -> Point:
    """That of one run. Fresh runs are the replicates after those of the grid."""
    own = {"network": fit["atlas"], "seed": fit["seed"], "replicate": replicate}
    return point | own | ({FIXED: True} if fit[FIXED] else {})


def graphs_of(fit: Fit) -> list[str]:
    """The names of all observed graphs, and then of the held-out ones."""
    groups = fit["groups"].values()
    parts = (group[part] for part in ("observed", "holdout") for group in groups)
    return list(dict.fromkeys(name for part in parts for name in part))


def units_before(fit: Fit) -> Iterator[tuple[Stage, str, tuple[str, ...]]]:
    """The stage and folder of each unit that the fit reads from, and the files that it reads."""
    for name in graphs_of(fit):
        yield STAGES["import_graph"], compared_folder(name), ("graph", "neurons")
    for point in grid_points(fit) if fit["model"] == SPIKE_FLOW else ():
        for replicate in range(fit["replicates"]):
            yield STAGES["simulate"], folder_of(sample_point(fit, point, replicate), RUN), ("flow",)


def _axes(model: str) -> list[Axis]:
    network = axes_of(NETWORK, WIRED)
    return {SPIKE_FLOW: network + axes_of(RUN), THINNED: network}.get(model, [])
