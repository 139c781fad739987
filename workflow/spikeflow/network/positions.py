"""Check the positions that a user gives for neurons or regions."""

from typing import Any

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS


def checked_positions(positions: Any) -> np.ndarray:
    """N rows of 1 to 3 finite coordinates as N rows of 3, or raise."""
    try:
        points = np.asarray(positions, float)
    except TypeError, ValueError:
        raise InputError("positions must be a table of numbers, with one row for each") from None
    if points.ndim != 2 or not 1 <= points.shape[1] <= 3:
        raise InputError(f"positions must have 1 to 3 columns, but have shape {points.shape}")
    if len(points) > MAX_NEURONS:
        raise InputError(f"positions has {len(points):,} rows; the limit is {MAX_NEURONS:,}")
    if not np.isfinite(points).all():
        raise InputError("positions must be finite, but hold NaN or infinity")
    padded = np.zeros((len(points), 3))
    padded[:, : points.shape[1]] = points
    return padded
