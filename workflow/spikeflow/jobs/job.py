"""What a rule hands to its job."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pyarrow as pa

from spikeflow.storage.parquet import write
from spikeflow.sweep.points import Point, point_of, stream_seed


@dataclass(frozen=True)
class Job:
    """A job writes files into its folder, and finds its inputs there and in the folders above."""

    results: Path
    name: str  # of the folder, below `results`
    threads: int
    settings: dict[str, Any]  # the slice of the config that the job depends on

    @property
    def folder(self) -> Path:
        """Where the outputs go."""
        return self.results / self.name

    @property
    def point(self) -> Point:
        """The parameters that the folder spells out."""
        return point_of(self.name)

    @property
    def seed(self) -> int:
        """The root of the job's random streams."""
        return stream_seed(self.name)

    def write(self, stem: str, schema: pa.Schema, data: Any, **provenance: Any) -> None:
        """Write a Parquet output, with the parameters that it came from."""
        parameters = self.settings.get("sweep") or self.point
        options = {key: value for key, value in self.settings.items() if key != "sweep"}
        write(
            self.folder / f"{stem}.parquet",
            schema,
            data,
            parameters=parameters,
            **options,
            **provenance,
        )
