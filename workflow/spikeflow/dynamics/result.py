"""What a simulation returns."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

SNAPSHOT = np.dtype(
    [("iterations", np.int64), ("transfers", np.int64), ("energy", float), ("charged", np.int64)]
)


@dataclass(frozen=True)
class Run:
    """The end of a simulation.

    Attributes:
        charge: Each neuron's final charge.
        flow: The units sent from row to column. An unused synapse is a stored 0.
        stop_reason: `frozen`, `iterations` (the number asked for) or `limit` (not frozen in time).
        snapshots: Records of `iterations`, `transfers`, `energy` and the neurons `charged`. The
            last is the end.
        first_used: For each entry of `flow`, the first snapshot at which it is not 0.
    """

    charge: np.ndarray
    flow: sp.csr_array
    stop_reason: str
    snapshots: np.ndarray
    first_used: np.ndarray

    @property
    def iterations(self) -> int:
        """Moves proposed."""
        return int(self.snapshots[-1]["iterations"])

    @property
    def transfers(self) -> int:
        """Moves accepted."""
        return int(self.snapshots[-1]["transfers"])

    @property
    def energy(self) -> float:
        """Eq. 2."""
        return float(self.snapshots[-1]["energy"])
