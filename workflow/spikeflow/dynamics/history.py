"""Snapshots of a run, kept small enough to record in every simulation."""

from collections.abc import Iterable

import numpy as np

from spikeflow.basics.limits import MAX_ITERATIONS
from spikeflow.basics.parameters import checked_values
from spikeflow.dynamics.engine import Engine
from spikeflow.dynamics.result import SNAPSHOT

_MOST_SNAPSHOTS = 250  # `first_used` is one byte


def log_spaced(total_charge: int) -> list[int]:
    """Iteration counts from 0.001 per unit of charge upward, two for each factor of ten."""
    counts = (round(total_charge * 10 ** (half / 2)) for half in range(-6, 40))
    return sorted({count for count in counts if 0 < count <= MAX_ITERATIONS})


class History:
    """A record per snapshot, and for each entry the number of snapshots before it was used."""

    def __init__(self, stops: Iterable[int], entries: int) -> None:
        self.stops = sorted({checked_values(iterations=int(stop))[0] for stop in stops})
        if len(self.stops) > _MOST_SNAPSHOTS:
            raise ValueError(
                f"snapshots: {len(self.stops)} is too many; the limit is {_MOST_SNAPSHOTS}"
            )
        self.records = np.zeros(0, SNAPSHOT)
        self.first_used = np.zeros(entries, np.uint8)

    def record(self, engine: Engine, iterations: int) -> None:
        """Note the engine's state."""
        now = (iterations, engine.transfers, engine.energy, np.count_nonzero(engine.charge))
        self.records = np.append(self.records, np.array(now, SNAPSHOT))
        engine.sent.count_unused(self.first_used)
