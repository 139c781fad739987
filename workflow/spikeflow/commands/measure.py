"""`spikeflow measure`: the path lengths and clustering of users' graphs."""

import argparse
import csv
import glob
import sys
from pathlib import Path
from typing import Any

import spikeflow
from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import DEFAULT
from spikeflow.sweep.settings import EXACT_PATHS_UP_TO, precision_for
from spikeflow.user_files.cohorts import Member, expand
from spikeflow.user_files.options import OFF_BY_DEFAULT, OPTIONS

_LISTS = ("threshold", "keep", "subject")
_ONLY_IF_SAMPLED = ("_low", "_high", "_lower", "_upper", "_sources")


def add_arguments(measure: argparse.ArgumentParser) -> None:
    """Declare the flags."""
    measure.add_argument("files", nargs="+", metavar="FILE", help="a graph, a stack or a glob")
    for name, option in OPTIONS.items():
        flag: dict[str, Any] = {"help": option.meaning.replace("%", "%%")}
        if name in OFF_BY_DEFAULT:
            flag["action"] = "store_true"
        elif name in _LISTS:
            flag |= {"action": "append", "help": f"{option.meaning}; or a list a,b or a range a..b"}
        elif name == "directed":
            flag |= {"nargs": "?", "const": "true", "metavar": "true|false"}
        measure.add_argument(f"--{name}", **flag)
    measure.add_argument("--scale", default=1, help="the distance in coordinates that counts as 1")
    measure.add_argument("--alpha", default=-2.5, help="the exponent for wiring coordinates")
    measure.add_argument("--seed", default=DEFAULT["seed"], help="for wiring, and ties in --keep")
    measure.add_argument(
        "--exact",
        action="store_true",
        help=f"do not sample paths above {EXACT_PATHS_UP_TO.default:,} nodes",
    )


def print_measures(files: list[str], exact: bool, **flags: Any) -> None:
    """Print a line for each measure of one graph, or a table with a row for each of several."""
    for file in files:
        if glob.escape(file) == file and not Path(file).expanduser().is_file():
            raise InputError(f"{file}: there is no such file")
    model = {name: flags.pop(name) for name in ("scale", "alpha", "seed")}
    for name in _LISTS:
        flags[name] = flags[name] and ",".join(flags[name]).replace(",", " ").strip("[]").split()
    members = expand({"file": files if len(files) > 1 else files[0], **flags}, "measure")
    if len(members) == 1:
        row = _measures(members[0], model, exact, progress=True)
        for name, value in row.items():
            if not (row["paths_exact"] and name.endswith(_ONLY_IF_SAMPLED)):
                print(f"{name:<26}{'missing' if value is None else _shown(value)}")
        return
    table = csv.writer(sys.stdout, delimiter="\t", lineterminator="\n")
    for member in members:
        row = {"network": member.name, "subject": member.subject}
        row |= {name: member.options.get(name) for name in ("threshold", "keep") if flags[name]}
        row |= _measures(member, model, exact, progress=False)
        if member is members[0]:
            table.writerow(row)
        table.writerow(map(_shown, row.values()))


def _measures(member: Member, model: dict[str, Any], exact: bool, progress: bool) -> dict[str, Any]:
    from spikeflow.measures.columns import clustering_columns, edge_density, path_columns
    from spikeflow.sweep.config import Sweep
    from spikeflow.sweep.points import compared_folder, stream_seed

    # The reader logs what it took the file for, and the log goes to stderr.
    network = spikeflow.read_network(**member.options, **model, measure_only=True)
    assert network.labels is not None  # a file's nodes always have them
    nodes, edges = len(network.labels), len(network.upper_weights)
    paths = spikeflow.path_lengths(
        network.weights,
        precision=None if exact else precision_for(nodes, Sweep.parse().config),
        seed=stream_seed(compared_folder(member.name)),  # as under `compare`
        progress=progress,
    )
    row: dict[str, Any] = {"neurons": nodes, "edges": edges}
    row["edge_density"] = edge_density(nodes, edges)
    row |= path_columns(paths) | clustering_columns(spikeflow.triangles(network.weights))
    for end in ("diameter_source", "diameter_target"):
        row[end] = None if row[end] is None else network.labels[row[end]]
    return row


def _shown(value: Any) -> Any:
    return f"{value:.9g}" if isinstance(value, float) else value
