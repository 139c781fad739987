"""Save a simulation's state now and then, and pick it up again."""

import hashlib
import logging
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

from spikeflow.basics.code_digest import numbers_digest
from spikeflow.storage.atomic import whole_file

CHECKPOINT = "checkpoint.npz"  # in the folder of a run of the workflow
_log = logging.getLogger(__name__)


class Checkpoint:
    """A file that `simulate` saves to every `seconds`, and goes on from if it fits the run."""

    def __init__(self, path: str | Path | None, seconds: float = 60) -> None:
        self._path, self._seconds = Path(path) if path else None, seconds
        self._inputs, self._due = "", time.monotonic() + seconds

    def load(self, *inputs: object) -> dict[str, np.ndarray] | None:
        """The saved state, if it is whole and was made from these inputs by this code."""
        if not self._path:
            return None
        digest = hashlib.sha256()
        for item in inputs:
            digest.update(item.data if isinstance(item, np.ndarray) else f"{item!r};".encode())
        self._inputs = digest.hexdigest()
        if not self._path.exists():
            return None
        try:
            with np.load(self._path) as archive:
                saved = dict(archive)
            intact = saved.pop("checksum") == _checksum(saved)
        except Exception:  # damage shows as many kinds of error, from zipfile and from NumPy
            intact = False
        if not intact:
            _log.warning("%s is damaged: starting from the beginning", self._path)
        elif saved["identity"] != self._identity:
            _log.warning("%s belongs to another run: starting from the beginning", self._path)
        else:
            _log.info("going on from iteration %d, saved in %s", saved["iterations"], self._path)
            return saved
        return None

    def save_if_due(self, state: Callable[[], dict[str, np.ndarray]]) -> None:
        """Replace the file. If that fails, the error is raised and the last one is still there."""
        if self._path and time.monotonic() >= self._due:
            arrays = {**state(), "identity": np.array(self._identity)}
            with whole_file(self._path) as file:
                # No `allow_pickle`: NumPy 2.0 would store it as one more array.
                np.savez(file, checksum=_checksum(arrays), **arrays)  # type: ignore[arg-type]
            self._due = time.monotonic() + self._seconds

    @property
    def _identity(self) -> str:
        return self._inputs + numbers_digest(("spikeflow.dynamics.simulate", "simulate"))

    def remove(self) -> None:
        """Delete the file, once the result is safely stored."""
        if self._path:
            self._path.unlink(missing_ok=True)


def _checksum(arrays: dict[str, np.ndarray]) -> str:
    digest = hashlib.sha256()
    for name, array in sorted(arrays.items()):
        digest.update(f"{name}{array.dtype.descr}{array.shape}".encode())
        digest.update(array.reshape(-1).view(np.uint8).data)
    return digest.hexdigest()
