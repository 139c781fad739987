"""A structural network in memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from spikeflow.graph.csr import Rows, matrix_of
from spikeflow.graph.mirror import Mirror


@dataclass(frozen=True, repr=False)
class Network:
    """Neurons and their synapses, as `generate`, `wire` and `read_network` return them.

    Attributes:
        positions: A row of x, y and z for each neuron, if they are known.
        labels: The neurons' names in a user's file.
        reading: What a user's file was taken for.
        directed: A directed file's own weights, from row to column.
    """

    upper: Rows  # each synapse once, from its lower-numbered end
    upper_weights: np.ndarray
    positions: np.ndarray | None = None
    labels: list[str] | None = None
    threads: int | None = None
    reading: str | None = None
    directed: sp.csr_array | None = None
    weights_drawn: bool = True  # False if the weights, or their sizes, are a file's

    @cached_property
    def weights(self) -> sp.csr_array:
        """The symmetric matrix of weights."""
        mirror = Mirror(self.upper, self.threads)
        return matrix_of(mirror.rows(), mirror.spread(self.upper_weights))

    def __repr__(self) -> str:
        return f"Network({len(self.upper.start) - 1} neurons, {len(self.upper_weights)} synapses)"
