"""What a stage is given, to compute the results of one folder."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from spikeflow.basics.parameters import axes_of
from spikeflow.storage.inputs import Inputs
from spikeflow.sweep.points import UNSPOKEN, point_of, stream_seed


@dataclass(frozen=True)
class Task:
    """A stage reads only its `inputs`, which are the files that it declares."""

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

    def axes(self, level: int, origin: str | None = None) -> dict[str, Any]:
        """The values of a level's axes, or of just those that apply to such a network."""
        point = UNSPOKEN | point_of(self.folder)
        axes = [axis for axis in axes_of(level) if origin in (None, *axis.networks)]
        return {axis.name: point[axis.name] for axis in axes}
