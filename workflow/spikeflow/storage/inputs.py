"""The stored files that may be read on behalf of one folder."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import InputError


class Inputs:
    """Their paths, by their names without the ending."""

    def __init__(self, folder: Path, files: Mapping[str, Path], last: Inputs | None = None) -> None:
        """What `last` has loaded of these same files is taken over."""
        self.folder, self._files = folder, files
        loaded = last._loaded if last else {}
        self._loaded: dict[Path, Any] = {f: loaded[f] for f in files.values() if f in loaded}

    def __contains__(self, stem: str) -> bool:
        return stem in self._files

    def __getitem__(self, stem: str) -> Path:
        if stem not in self._files:
            raise InputError(
                f"there is no {stem}.parquet in {self.folder} or in the two folders above it"
            )
        return self._files[stem]

    def shared[Loaded](self, stem: str, load: Callable[[Path], Loaded]) -> Loaded:
        """Load a file once for all the graphs of a run."""
        if self[stem] not in self._loaded:
            self._loaded[self[stem]] = load(self[stem])
        loaded: Loaded = self._loaded[self[stem]]
        return loaded
