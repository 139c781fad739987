"""Place neurons. Every geometry gives plain 3-D points, so all share one generator."""

import numpy as np

from spikeflow.basics.shapes import SHAPES, expected_size
from spikeflow.basics.streams import POSITIONS
from spikeflow.kernel.random import generator

_HOLLOW, _BOXES = ("sphere", "circle"), ("cube", "square")


def place_neurons(geometry: str, radius: float, density: float, seed: int) -> np.ndarray:
    """A Poisson number of uniform points, centred on the origin. Flat geometries lie in z = 0."""
    rng = generator(seed, POSITIONS)
    count = rng.poisson(expected_size(geometry, radius, 0, density).neurons)
    axes = SHAPES[geometry].dimension + (geometry in _HOLLOW)
    if geometry in _BOXES:
        points = rng.uniform(-1, 1, (count, axes))
    else:
        points = rng.standard_normal((count, axes))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        if geometry not in _HOLLOW:
            points *= rng.random((count, 1)) ** (1 / axes)
    return np.pad(radius * points, ((0, 0), (0, 3 - axes)))
