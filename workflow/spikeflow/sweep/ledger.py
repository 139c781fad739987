"""Remember which units were found current, so that a plan need not open every file again.

An entry covers what the unit depends on, and the size and times of its files. Any change to those
only makes the unit be examined again: file times never decide that a result is stale.
"""

import hashlib
import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_ENTRY = 8  # bytes
_MOST_PAGES = 50


def state_of(paths: Iterable[str]) -> str:
    """Changes whenever one of the files does. Raises FileNotFoundError."""
    return "".join([f"{s.st_size},{s.st_mtime_ns},{s.st_ctime_ns};" for s in map(os.stat, paths)])


def entry_for(terms: str, folder: str, inputs: str, outputs: str) -> bytes:
    """`terms` is a digest of the stage's method and settings. The others are from `state_of`."""
    return hashlib.blake2b(
        f"{terms}{folder}{inputs}{outputs}".encode(), digest_size=_ENTRY
    ).digest()


class Ledger:
    """Each process adds to a page of its own."""

    def __init__(self, desk_folder: Path) -> None:
        self._folder = desk_folder / "ledger"
        self._page: int | None = None

    def add(self, entries: bytes) -> None:
        """Write at once, so that a kill loses nothing."""
        if self._page is None:
            self._folder.mkdir(parents=True, exist_ok=True)
            self._page = os.open(
                self._folder / os.urandom(8).hex(), os.O_WRONLY | os.O_CREAT, 0o666
            )
        os.write(self._page, entries)

    def read(self, tidy: bool) -> set[bytes]:
        """All entries. With `tidy`, many pages become one."""
        pages = list(self._folder.glob("*"))
        entries: set[bytes] = set()
        for page in pages:
            with suppress(FileNotFoundError):
                data = page.read_bytes()
                entries.update(data[k : k + _ENTRY] for k in range(0, len(data), _ENTRY))
        if tidy and len(pages) > _MOST_PAGES:
            self.add(b"".join(entry for entry in entries if len(entry) == _ENTRY))
            for page in pages:
                page.unlink(missing_ok=True)
        return entries
