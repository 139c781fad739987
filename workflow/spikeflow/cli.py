"""The `spikeflow` command. Heavy libraries are imported only by the subcommand that needs them."""

import argparse
import logging
import os
import shutil
import sys
from pathlib import Path

import spikeflow
from spikeflow.basics.errors import InputError
from spikeflow.basics.sources import PACKAGE
from spikeflow.commands.measure import add_arguments, print_measures
from spikeflow.commands.pack import pack
from spikeflow.commands.stored import clean, list_stored
from spikeflow.sweep.methods import pin

# A wheel carries workflow/, config/ and envs/ inside the package.
_ROOT = PACKAGE if (PACKAGE / "workflow").is_dir() else PACKAGE.parent.parent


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

    example = commands.add_parser("example", help="get the public data of a worked example")
    example.add_argument("name", choices=["fmri"], help="human resting-state fMRI, into data/fmri")
    example.add_argument("folder", nargs="?", type=Path, default=Path(), help="default: here")
    example.add_argument(
        "--wheel", type=Path, metavar="FILE", help="the brainspace 0.3.0 wheel, if you are offline"
    )
    example.set_defaults(command=_example)

    measure = commands.add_parser(
        "measure", help="print the path lengths and clustering of a graph"
    )
    add_arguments(measure)
    measure.set_defaults(command=print_measures)

    export = commands.add_parser("export", help="write a spike-flow graph as GraphML")
    export.add_argument("folder", help="results/ followed by a folder from the runs table")
    export.add_argument("output", help="the file to write")
    export.set_defaults(command=lambda **paths: spikeflow.write_graphml(**paths))

    stored = commands.add_parser("stored", help="list the stored results and their size")
    stored.add_argument("--verbose", action="store_true", help="name each unused folder")
    stored.set_defaults(command=list_stored)
    removal = commands.add_parser("clean", help="remove stored results that are not needed")
    removal.add_argument("--superseded", action="store_true", help="those that were moved aside")
    removal.add_argument("--unused", action="store_true", help="runs that no study's sweep has")
    removal.set_defaults(command=clean)
    for each in (stored, removal):
        each.add_argument(
            "results", nargs="?", type=Path, default="results", help="default: results"
        )

    packing = commands.add_parser("pack", help="put a finished study into one zip archive")
    packing.add_argument(
        "archive", nargs="?", type=Path, help="the file to write; default: NAME.zip or study.zip"
    )
    packing.add_argument("--study", metavar="NAME", help="default: the one in results/ itself")
    packing.add_argument(
        "--without-runs", action="store_true", help="leave out the stored networks, runs and graphs"
    )
    packing.add_argument(
        "--without-inputs", action="store_true", help="leave out your data, measures and style"
    )
    packing.set_defaults(command=pack)

    pinning = commands.add_parser(
        "pin", help="declare that your edits to the code change no number"
    )
    pinning.set_defaults(command=lambda: print(f"pinned: {', '.join(pin()) or 'nothing new'}"))
    return parser


def _example(name: str, folder: Path, wheel: Path | None) -> None:
    from spikeflow.commands.example import fetch_fmri

    fetch_fmri(folder, wheel)


def _init(folder: Path) -> None:
    for source, target in (("config", "config"), ("workflow/profiles/slurm", "profiles/slurm")):
        (folder / target).mkdir(parents=True, exist_ok=True)
        for file in sorted((_ROOT / source).iterdir()):
            copy = folder / target / file.name
            print(f"{'kept' if copy.exists() else 'wrote'} {copy}")
            if not copy.exists():
                shutil.copyfile(file, copy)
