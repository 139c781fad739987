"""The uncertainty of a mean over replicates."""

from typing import Any

import numpy as np
from scipy.special import stdtrit


def half_width(sd: Any, count: Any) -> Any:
    """Of Student's 95% interval. NaN for fewer than two values."""
    return stdtrit(count - 1, 0.975) * sd / np.sqrt(count)


def statistics_of(groups: Any) -> dict[str, np.ndarray]:
    """A summary's columns, from pandas' groups of replicates. Each group has a row for each of its
    columns."""
    count, mean, sd = (s.to_numpy().ravel() for s in (groups.count(), groups.mean(), groups.std()))
    half = half_width(sd, count)
    return {
        "replicates": count,
        "mean": mean,
        "sd": sd,
        "ci_low": mean - half,
        "ci_high": mean + half,
    }
