"""`spikeflow measure`: the path lengths and clustering of a user's graph."""

import argparse
from pathlib import Path

import spikeflow
from spikeflow.sweep.settings import EXACT_PATHS_UP_TO
from spikeflow.user_files.options import OPTIONS


def add_arguments(measure: argparse.ArgumentParser) -> None:
    """Declare the flags."""
    measure.add_argument("file", help="an edge list or a matrix")
    measure.add_argument("--format", choices=["edges", "matrix"], help="if it could be either")
    measure.add_argument(
        "--header", type=_yes_or_no, metavar="true|false", help="if the first row could be either"
    )
    measure.add_argument("--threshold", help="the least weight of an edge")
    measure.add_argument(
        "--absolute", action="store_true", help="compare |weight| with the threshold"
    )
    measure.add_argument("--verbatim", action="store_true", help="take labels that look like slips")
    measure.add_argument("--variable", help="which array of a .mat or .npz file")
    measure.add_argument(
        "--exact",
        action="store_true",
        help=f"do not sample paths above {EXACT_PATHS_UP_TO.default:,} nodes",
    )


def print_measures(file: str, exact: bool, **reading: object) -> None:
    """Read the file, and print a line for each measure."""
    from spikeflow.measures.columns import clustering_columns, edge_density, path_columns
    from spikeflow.measures.paths import precision_for
    from spikeflow.sweep.config import Sweep
    from spikeflow.sweep.file_entries import default_name
    from spikeflow.sweep.points import compared_folder, stream_seed

    network = spikeflow.read_network(file, **reading)
    nodes, edges = len(network.labels), len(network.upper_weights)
    paths = spikeflow.path_lengths(
        network.weights,
        precision=None if exact else precision_for(nodes, Sweep.parse().config),
        seed=stream_seed(compared_folder(default_name(Path(file)))),  # as under `compare`
        progress=True,
    )
    row = {"neurons": nodes, "edges": edges, "edge_density": edge_density(nodes, edges)}
    row |= path_columns(paths) | clustering_columns(spikeflow.triangles(network.weights))
    for name, value in row.items():
        if name in ("diameter_source", "diameter_target") and value is not None:
            value = network.labels[value]
        if not (paths.exact and name.endswith(("_low", "_high", "_lower", "_upper", "_sources"))):
            shown = f"{value:.9g}" if isinstance(value, float) else value
            print(f"{name:<26}{'missing' if value is None else shown}")


def _yes_or_no(text: str) -> bool:
    return bool(OPTIONS["header"].one("--header", text))
