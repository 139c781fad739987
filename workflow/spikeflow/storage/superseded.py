"""Files that are out of date or damaged are moved to results/superseded/, never overwritten."""

import shutil
from datetime import datetime
from pathlib import Path

FOLDER = "superseded"


def new_shelf(results: Path) -> Path:
    """A folder, not yet made, for all that one run of the workflow moves aside."""
    stamp = f"{datetime.now():%Y-%m-%d_%H%M%S}"
    taken = len(list((results / FOLDER).glob(f"{stamp}*")))
    return results / FOLDER / (f"{stamp}_{taken + 1}" if taken else stamp)


def shelves(results: Path) -> list[Path]:
    """The existing ones, latest first."""
    return sorted((results / FOLDER).glob("*/"), reverse=True)


def set_aside(path: Path, results: Path, shelf: Path) -> Path:
    """Move a file or folder to the same place below the shelf, and return that."""
    target = shelf / path.relative_to(results)
    target.parent.mkdir(parents=True, exist_ok=True)
    while target.exists():
        target = target.with_name(f"{target.name}~")
    shutil.move(path, target)
    return target
