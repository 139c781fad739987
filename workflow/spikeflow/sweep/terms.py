"""What decides a unit's numbers, besides its folder and the files that it reads."""

from collections.abc import Mapping
from functools import cache
from typing import Any, NamedTuple

from spikeflow.basics.sources import digest_of, file_digest
from spikeflow.sweep.file_entries import files_of, placeless, read_options
from spikeflow.sweep.fits import Fit, placeless_fit, units_before
from spikeflow.sweep.points import UNSPOKEN, point_of
from spikeflow.sweep.settings import SAMPLING
from spikeflow.sweep.stages import FIT, Stage, file_name

# The config key that lists the files of each stage that reads a user's.
ENTRIES = {"import_network": "networks", "import_graph": "compare"}


class Terms(NamedTuple):
    """The settings are stored in the unit's files."""

    method: str
    settings: dict[str, Any]
    digest: str
    deciding: dict[str, Any]  # the settings, without the folders that a user's files lie in

    def inputs(self, stage: Stage, results: str, folder: str) -> dict[str, str]:
        """The paths of all that the unit may read. A fit's are named with their folders."""
        if stage is not FIT:
            return stage.inputs(results, folder)
        return {
            f"{place}/{stem}": f"{results}/{place}/{file_name(stem)}"
            for _, place, stems in units_before(self.settings["source"])
            for stem in stems
        }


class TermsOf:
    """The terms of each unit of a stage."""

    def __init__(
        self, stage: Stage, method: str, config: Mapping[str, Any], fits: Mapping[str, Fit]
    ) -> None:
        self._stage, self._method, self._entries, self._fits = stage, method, None, fits
        if stage.name in ENTRIES:
            self._entries = config[ENTRIES[stage.name]]
        self._shared = self._terms({key: config[key] for key in SAMPLING if stage.samples_paths})

    def __call__(self, folder: str) -> Terms:
        if self._stage is FIT:
            fit = self._fits[folder]
            settings: dict[str, Any] = {
                "source": fit,
                "sha256": users_digest(fit["source"]["file"]),
            }
            return self._terms(settings, source=placeless_fit(fit))
        if self._entries is None:
            return self._shared
        entry = self._entries[point_of(folder)["network"]]
        own, *others = map(users_digest, files_of(entry))
        settings = {"source": read_options(entry), "sha256": own}
        settings |= {"companions_sha256": others} if others else {}
        return self._terms(settings, source=placeless(read_options(entry)))

    def _terms(self, settings: dict[str, Any], **deciding: Any) -> Terms:
        digest = digest_of(self._stage.name, self._method, settings, UNSPOKEN)
        return Terms(self._method, settings, digest, settings | deciding)


@cache
def users_digest(path: str) -> str | None:
    """The SHA-256 of a user's file. None if it is gone, which whoever reads it will say."""
    try:
        return file_digest(path)
    except FileNotFoundError:
        return None
