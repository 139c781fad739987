"""What decides a unit's numbers, besides its folder and the files that it reads."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from spikeflow.basics.sources import digest_of, file_digest
from spikeflow.sweep.file_entries import files_of, read_options
from spikeflow.sweep.points import UNSPOKEN, point_of
from spikeflow.sweep.settings import SAMPLING
from spikeflow.sweep.stages import Stage

# The config key that lists the files of each stage that reads a user's.
ENTRIES = {"import_network": "networks", "import_graph": "compare"}


class Terms(NamedTuple):
    """The settings are stored in the unit's files."""

    method: str
    settings: dict[str, Any]
    digest: str


class TermsOf:
    """The terms of each unit of a stage."""

    def __init__(self, stage: Stage, method: str, config: Mapping[str, Any]) -> None:
        self._stage, self._method, self._entries = stage, method, None
        if stage.name in ENTRIES:
            self._entries = config[ENTRIES[stage.name]]
        self._shared = self._terms({key: config[key] for key in SAMPLING if stage.samples_paths})

    def __call__(self, folder: str) -> Terms:
        if self._entries is None:
            return self._shared
        entry = self._entries[point_of(folder)["network"]]
        own, *others = map(users_digest, files_of(entry))
        settings = {"source": read_options(entry), "sha256": own}
        return self._terms(settings | ({"companions_sha256": others} if others else {}))

    def _terms(self, settings: dict[str, Any]) -> Terms:
        digest = digest_of(self._stage.name, self._method, settings, UNSPOKEN)
        return Terms(self._method, settings, digest)


@cache
def users_digest(path: str) -> str | None:
    """The SHA-256 of a user's file. None if it is gone, which whoever reads it will say."""
    try:
        return file_digest(path)
    except FileNotFoundError:
        return None
