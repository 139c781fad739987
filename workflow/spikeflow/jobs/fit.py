"""Fit one model to all the graphs on one atlas."""

from collections.abc import Iterator

import numpy as np

from spikeflow.basics.arrow import table_of
from spikeflow.basics.errors import InputError
from spikeflow.fitting.energy import Profile, profile_of
from spikeflow.fitting.search import Scorer, Target, best_points, score_grid
from spikeflow.jobs.fit_models import model_of
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.inputs import Inputs
from spikeflow.storage.parquet import read_arrays
from spikeflow.storage.schemas import FIT_BEST, FIT_DISTRIBUTIONS
from spikeflow.storage.stored import Stored
from spikeflow.sweep.fits import Fit, graphs_of, grid_points
from spikeflow.sweep.points import compared_folder
from spikeflow.tables.fit import at_edge, best_columns, distribution_rows, scores_table
from spikeflow.user_files.read import read_positions


def compute(task: Task) -> dict[str, Result]:
    """The scores of the grid, each target's best point, and the distributions there."""
    fit = task.source
    positions, names, points = read_positions(**fit["source"]), graphs_of(fit), [*grid_points(fit)]
    graphs = [_profile(task.inputs, name, positions, fit) for name in names]
    model = model_of(fit, task.inputs, positions, max(len(graph.edge_length) for graph in graphs))
    labels, targets = zip(*_targets(fit, names), strict=True)
    observed = graphs[: 1 + max(graph for target in targets for graph in target.observed)]
    grid = score_grid(
        model, len(points), fit["replicates"], Scorer(observed, positions), task.threads
    )
    bests = best_points(model, grid, targets, graphs, positions, fit["fresh_runs"], task.threads)
    rows, distributions = [], []
    for label, target, best in zip(labels, targets, bests, strict=True):
        point = points[best.point]
        row = label | point | {"model": fit["model"], "at_edge": at_edge(point, points)}
        rows.append(row | best_columns(best, target, graphs))
        if label["network"] == label["group"]:
            sources = {name: [graphs[k] for k in part] for name, part in target._asdict().items()}
            distributions += distribution_rows(
                label["group"], sources | {fit["model"]: best.profiles}
            )
    return {
        "fit_scores": Result(scores_table(grid, observed)),
        "fit_best": Result(table_of(FIT_BEST, rows)),
        "fit_distributions": Result(table_of(FIT_DISTRIBUTIONS, distributions)),
    }


def _profile(inputs: Inputs, name: str, atlas: np.ndarray, fit: Fit) -> Profile:
    """An observed graph may list the atlas's regions in another order."""
    folder = compared_folder(name)
    own = Stored(Inputs(inputs.folder, {"neurons": inputs[f"{folder}/neurons"]}), 1).positions
    if own is None:
        raise InputError(f"fit: {name} has no positions; set `coordinates` to a file with them")
    if sorted(own.tolist()) != sorted(atlas.tolist()):
        raise InputError(
            f"fit: the {len(own):,} nodes of {name} are not the {len(atlas):,} regions of "
            f"{fit['source']['file']}. Leave out the coordinates of any region that was not "
            "recorded. An edge list lacks the regions without an edge, so give such a graph as a "
            "matrix"
        )
    _, (source, target) = read_arrays(inputs[f"{folder}/graph"], "source", "target")
    if not len(source):
        raise InputError(f"fit: {name} has no edges; lower `threshold`, or raise `keep`")
    return profile_of(source, target, own)


def _targets(fit: Fit, names: list[str]) -> Iterator[tuple[dict[str, object], Target]]:
    """Each group, then each of its subjects. A subject's holdout is the held-out graph of the same
    subject if there is one, and else all of them."""
    number = {name: k for k, name in enumerate(names)}
    for name, group in fit["groups"].items():
        whole = Target(*([number[each] for each in group[part]] for part in Target._fields))
        yield {"network": name, "group": name, "subjects": len(whole.observed)}, whole
        same = {subject: [number[graph]] for graph, subject in group["holdout"].items()}
        for graph, subject in group["observed"].items():
            if subject is not None:
                label = {"network": graph, "group": name, "subject": subject, "subjects": 1}
                yield label, Target([number[graph]], same.get(subject, whole.holdout))
