"""A structural network in memory."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp

from spikeflow.graph.csr import Rows, matrix_of
from spikeflow.graph.mirror import Mirror


@dataclass(frozen=True, repr=False)
class Network:
    """Neurons and their synapses."""

    upper: Rows  # each synapse once, from its lower-numbered end
    upper_weights: np.ndarray
    positions: np.ndarray | None = None  # one row of x, y, z for each neuron
    labels: list[str] | None = None  # the names in a user's file
    threads: int | None = None
    reading: str | None = None  # what a user's file was taken for
    directed: sp.csr_array | None = None  # a directed file's own weights, from row to column
    weights_drawn: bool = True  # False if the weights, or their sizes, are a file's

    @cached_property
    def weights(self) -> sp.csr_array:
        """The symmetric matrix of weights."""
        mirror = Mirror(self.upper, self.threads)
        return matrix_of(mirror.rows(), mirror.spread(self.upper_weights))

    def __repr__(self) -> str:
        return f"Network({len(self.upper.start) - 1} neurons, {len(self.upper_weights)} synapses)"
