"""The uncertainty of a mean over replicates."""

from typing import Any

import numpy as np
from scipy.special import stdtrit


def half_width(sd: Any, count: Any) -> Any:
    """Of Student's 95% interval. NaN for fewer than two values."""
    return stdtrit(count - 1, 0.975) * sd / np.sqrt(count)
