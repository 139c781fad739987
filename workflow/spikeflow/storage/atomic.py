"""Files that appear whole or not at all."""

# pathlib would take as long as writing a small file does.

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from spikeflow.basics.machine import take_lock

_PARTIAL = ".partial"
# Waiting for the disk costs more than making a small file again, should the power fail.
_WORTH_SYNCING = 1 << 20  # bytes


@contextmanager
def whole_file(path: str | Path) -> Iterator[BinaryIO]:
    """Write under a name that no other writer has, then rename."""
    folder, name = os.path.dirname(path) or ".", os.path.basename(path)
    try:
        _remove_leftovers(folder, name)
    except FileNotFoundError:
        os.makedirs(folder, exist_ok=True)
    partial = f"{folder}/.{name}.{os.urandom(4).hex()}{_PARTIAL}"
    try:
        with open(partial, "xb") as file:
            take_lock(file)
            yield file
            if file.tell() >= _WORTH_SYNCING:
                file.flush()
                os.fsync(file.fileno())
        os.replace(partial, path)
    except BaseException:
        with suppress(OSError):
            os.unlink(partial)
        raise


def write_text(path: str | Path, text: str) -> None:
    """Write a whole UTF-8 file."""
    with whole_file(path) as file:
        file.write(text.encode())


def _remove_leftovers(folder: str, name: str) -> None:
    """A writer that was killed has left its file, but not its lock."""
    for each in os.listdir(folder):
        if each.endswith(_PARTIAL) and each.startswith(f".{name}."):
            with suppress(OSError), open(f"{folder}/{each}", "rb+") as file:
                if take_lock(file):
                    os.unlink(file.name)
