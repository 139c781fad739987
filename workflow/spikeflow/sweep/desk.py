"""The files through which the plan, Snakemake and the jobs talk. Losing them costs only time.

A job reads its *order* and the *receipts* of the jobs before it, and writes its own receipt.
Those are what Snakemake sees, so it never deletes a stored result, nor decides if one is current.
"""

import gzip
import json
import os
import shutil
import socket
from collections.abc import Collection, Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from spikeflow.basics.machine import take_lock
from spikeflow.storage.atomic import whole_file, write_text

DESK = ".snakemake/spikeflow"
JOBS = f"{DESK}/jobs"
_NOTHING_TO_REPORT = "{}"
_locks: dict[Path, IO[str]] = {}  # held by this process


class Desk:
    """A job is named by its batch and its stage, such as `batches/3f2a.../simulate`."""

    def __init__(self, root: Path) -> None:
        """`root` has results/ in it. It is the working directory, unless a module has a prefix."""
        self.root, self.folder, self.results = root, root / DESK, root / "results"

    def file(self, job: str, ending: str) -> Path:
        """A job's `order`, `done` (its receipt), `progress` or `made`."""
        return self.root / JOBS / f"{job}.{ending}"

    def write_order(self, job: str, head: dict[str, Any], work: Iterable[Any] = ()) -> None:
        """The head is a line of its own, so that rules can read it without the list of work."""
        text = f"{json.dumps(head)}\n{json.dumps(list(work))}\n"
        with whole_file(self.file(job, "order")) as file:
            file.write(gzip.compress(text.encode(), 1))

    def set_done(self, job: str, done: bool) -> None:
        """Make the receipt say whether the job has anything to do."""
        receipt = self.file(job, "done")
        if not done:
            receipt.unlink(missing_ok=True)
        elif not receipt.exists() or receipt.stat().st_size != len(_NOTHING_TO_REPORT):
            write_text(receipt, _NOTHING_TO_REPORT)

    def keep_only(self, jobs: Collection[str]) -> None:
        """Remove the files of batches that earlier plans had."""
        batches = {(self.root / JOBS / job).parent for job in jobs}
        for batch in set((self.root / JOBS).glob("batches/*")) - batches:
            shutil.rmtree(batch, ignore_errors=True)

    def lock(self) -> bool:
        """Take the results for this process until it ends. False if another one has them."""
        self.folder.mkdir(parents=True, exist_ok=True)
        path = (self.folder / "lock").resolve()
        if path not in _locks:
            file = path.open("a+")
            if (taken := take_lock(file)) is False:
                file.close()
                return False
            _locks[path] = file
            file.seek(0)
            # Some file systems lock for one host only, so another's run may still be alive.
            if taken and file.read() == socket.gethostname():
                _remove_snakemake_locks()
            file.truncate(0)
            print(socket.gethostname(), end="", file=file, flush=True)
        return True


def read_head(order: str | os.PathLike[str]) -> dict[str, Any]:
    """What an order says about its job."""
    with gzip.open(order) as file:
        return dict(json.loads(file.readline()))


def read_work(order: Path) -> list[Any]:
    """The folders that an order lists, each with its estimated seconds."""
    return list(json.loads(gzip.decompress(order.read_bytes()).partition(b"\n")[2]))


def read_json(path: Path) -> dict[str, Any]:
    """One of the desk's small files. Empty if it is missing or damaged."""
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads(path.read_bytes()))
    return {}


def _remove_snakemake_locks() -> None:
    """Those of a killed run outlive it, and would ask for `--unlock`."""
    for lock in Path(".snakemake/locks").glob("*.lock"):
        with suppress(OSError):
            if JOBS.encode() in lock.read_bytes():
                lock.unlink()
