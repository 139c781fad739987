"""Place neurons. Every geometry gives plain 3-D points, so all share one generator."""

import numpy as np

from spikeflow.basics.shapes import SHAPES, room_in
from spikeflow.basics.streams import POSITIONS
from spikeflow.kernel.random import generator

_HOLLOW, _BOXES = ("sphere", "circle"), ("cube", "square")


def place_neurons(
    geometry: str, radius: float, density: float, count: int | None, seed: int
) -> np.ndarray:
    """Uniform points, centred on the origin: `count` of them, or else a Poisson number. Flat
    geometries lie in z = 0."""
    rng = generator(seed, POSITIONS)
    if count is None:
        count = rng.poisson(density * room_in(geometry, radius) if density else 0.0)
    axes = SHAPES[geometry].dimension + (geometry in _HOLLOW)
    if geometry in _BOXES:
        points = rng.uniform(-1, 1, (count, axes))
    else:
        points = rng.standard_normal((count, axes))
        points /= np.linalg.norm(points, axis=1, keepdims=True)
        if geometry not in _HOLLOW:
            points *= rng.random((count, 1)) ** (1 / axes)
    return np.pad(radius * points, ((0, 0), (0, 3 - axes)))
