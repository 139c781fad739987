"""The rule for the spike-flow graph, apart from the kernels so that `extract` starts quickly."""

import numpy as np


def is_kept(flow: np.ndarray, threshold: float) -> np.ndarray:
    """Which synapses carried at least θ units."""
    return flow >= threshold
