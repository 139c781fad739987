"""An undirected edge as one number, for sorting, sampling and hashing."""

import numpy as np
from numba import int64

from spikeflow.graph.csr import Rows, sources_of
from spikeflow.kernel.jit import step

_SHIFT = 32


def pair_keys(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    """The same key for (u, v) and (v, u). Keys sort as the entries of an upper triangle do."""
    return np.minimum(u, v).astype(np.int64) << _SHIFT | np.maximum(u, v)


@step
def pair_key(u: int, v: int) -> int:
    """One of `pair_keys`."""
    return int64(min(u, v)) << _SHIFT | max(u, v)


def keys_of(upper: Rows) -> np.ndarray:
    """The key of each entry."""
    return pair_keys(sources_of(upper.start), upper.neighbour)


def upper_of(keys: np.ndarray, nodes: int) -> Rows:
    """The upper triangle with these sorted, distinct keys."""
    start = np.searchsorted(keys, np.arange(nodes + 1, dtype=np.int64) << _SHIFT)
    return Rows(start.astype(np.uint32), keys.astype(np.uint32))
