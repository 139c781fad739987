"""What a stage is given, to compute the results of one folder."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spikeflow.basics.parameters import RUN
from spikeflow.storage.inputs import Inputs
from spikeflow.sweep.points import axis_values, folder_at, stream_seed
from spikeflow.sweep.stages import Stage


@dataclass(frozen=True)
class Task:
    """A stage reads only its `inputs`, which are the files that it declares."""

    stage: Stage
    folder: str  # below results/
    inputs: Inputs
    threads: int
    precision: float | None  # of the paths, if they are to be sampled
    source: dict[str, Any]  # a user's file and its options
    checkpoint_seconds: float
    say: Callable[[str], None]  # to the user

    @property
    def seed(self) -> int:
        """The root of the folder's random streams."""
        return stream_seed(self.folder)

    @property
    def run_seed(self) -> int:
        """That of the run which the folder lies in."""
        return stream_seed(folder_at(self.folder, RUN))

    def axes(self, level: int, origin: str | None = None) -> dict[str, Any]:
        """The values of a level's axes, or of just those that apply to such a network."""
        return axis_values(self.folder, level, origin)
