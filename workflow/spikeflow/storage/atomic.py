"""Files that appear whole or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from spikeflow.basics.machine import take_lock

PARTIAL = ".partial"
# Waiting for the disk costs more than making a small file again, should the power fail.
_WORTH_SYNCING = 1 << 20  # bytes


@contextmanager
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """Write under a name that no other writer has, then rename."""
    path = Path(path)
    try:
        _remove_leftovers(path)
    except FileNotFoundError:
        path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{os.urandom(4).hex()}{PARTIAL}")
    try:
        with partial.open("xb") as file:
            take_lock(file)
            yield file
            if file.tell() >= _WORTH_SYNCING:
                file.flush()
                os.fsync(file.fileno())
        partial.replace(path)
    except BaseException:
        partial.unlink(missing_ok=True)
        raise


def write_text(path: str | Path, text: str) -> None:
    """Write a whole UTF-8 file."""
    with whole_file(path) as file:
        file.write(text.encode())


def _remove_leftovers(path: Path) -> None:
    """A writer that was killed has left its file, but not its lock."""
    for name in os.listdir(path.parent):  # noqa: PTH208 (this runs for every file written)
        if name.endswith(PARTIAL) and name.startswith(f".{path.name}."):
            with suppress(OSError), path.with_name(name).open("rb+") as file:
                if take_lock(file):
                    path.with_name(name).unlink()
