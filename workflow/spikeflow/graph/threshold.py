"""The rule for the spike-flow graph, apart from the kernels so that `extract` starts quickly."""

import numpy as np


def kept_flow(threshold: float, *directions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Which synapses carried at least θ units in these directions together, and their flow."""
    flow = sum(directions[1:], directions[0])
    keep = flow >= threshold
    return keep, flow[keep]
