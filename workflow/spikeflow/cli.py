"""The `spikeflow` command. Heavy libraries are imported only by the subcommand that needs them."""

import argparse
import logging
import os
import shutil
import sys
from pathlib import Path

import spikeflow
from spikeflow.sweep.settings import EXACT_PATHS_UP_TO
from spikeflow.sweep.user_files import OPTIONS
from spikeflow.sweep.values import InputError

_PACKAGE = Path(__file__).parent
# A wheel carries workflow/, config/ and envs/ inside the package.
_ROOT = _PACKAGE if (_PACKAGE / "workflow").is_dir() else _PACKAGE.parent.parent


def main() -> None:
    """Run the subcommand."""
    if sys.argv[1:2] == ["run"]:  # every flag is Snakemake's, --help included
        snakemake = [
            sys.executable,
            "-m",
            "snakemake",
            "--snakefile",
            str(_ROOT / "workflow/Snakefile"),
        ]
        os.execv(sys.executable, [*snakemake, *sys.argv[2:]])
    options = vars(_parser().parse_args())
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spikeflow").setLevel(logging.INFO)
    try:
        options.pop("command")(**options)
    except (InputError, OSError) as error:
        sys.exit(f"spikeflow: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="spikeflow", description="Sweeps of the spike-flow model."
    )
    parser.add_argument("--version", action="version", version=f"spikeflow {spikeflow.__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    commands.add_parser(
        "run", help="run the workflow here; takes any Snakemake flags, such as --cores 4"
    )

    init = commands.add_parser("init", help="copy out the configs and the SLURM profile to edit")
    init.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: here")
    init.set_defaults(command=_init)

    measure = commands.add_parser(
        "measure", help="print the path lengths and clustering of a graph"
    )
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
    measure.set_defaults(command=_measure)

    export = commands.add_parser("export", help="write a spike-flow graph as GraphML")
    export.add_argument("folder", help="results/ followed by a folder from the runs table")
    export.add_argument("output", help="the file to write")
    export.set_defaults(command=lambda **paths: spikeflow.write_graphml(**paths))
    return parser


def _yes_or_no(text: str) -> bool:
    return bool(OPTIONS["header"].one("--header", text))


def _init(folder: Path) -> None:
    for source, target in (("config", "config"), ("workflow/profiles/slurm", "profiles/slurm")):
        (folder / target).mkdir(parents=True, exist_ok=True)
        for file in sorted((_ROOT / source).iterdir()):
            copy = folder / target / file.name
            print(f"{'kept' if copy.exists() else 'wrote'} {copy}")
            if not copy.exists():
                shutil.copyfile(file, copy)


def _measure(file: str, exact: bool, **reading: object) -> None:
    from spikeflow.measures.paths import precision_for
    from spikeflow.measures.rows import clustering_columns, edge_density, path_columns
    from spikeflow.sweep.config import Sweep
    from spikeflow.sweep.points import compared_folder, stream_seed
    from spikeflow.sweep.user_files import default_name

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
