"""The rules for the spike-flow graph, apart from the kernels so that `extract` starts quickly."""

import numpy as np

from spikeflow.basics.streams import FLOW_TIES


def large_flows(flow: np.ndarray, threshold: float) -> np.ndarray:
    """Which synapses carried at least θ units."""
    return flow >= threshold


def edges_to_keep(share: float, nodes: int) -> int:
    """So many are this share of all pairs."""
    return round(share * (nodes * (nodes - 1) // 2))


def greatest_flows(flow: np.ndarray, count: int, seed: int) -> np.ndarray:
    """Which are the `count` greatest, or all that are not 0 if those are fewer.

    Ties are broken by a draw. With one seed, a smaller count keeps a part of a larger one.
    """
    from spikeflow.kernel.random import generator  # it loads numba

    if count == 0:
        return np.zeros(len(flow), bool)
    if count >= np.count_nonzero(flow):
        return flow > 0
    least = np.partition(flow, -count)[-count]
    keep = flow > least
    tied = generator(seed, FLOW_TIES).permutation(np.flatnonzero(flow == least))
    keep[tied[: count - np.count_nonzero(keep)]] = True
    return keep
