"""How far runs agree on the order of the neurons, and how much of that order is degree's.

An array has a row for each run and a column for each neuron. A run in which all neurons tie has no
order, and is left out. Sums are NumPy's own: those of BLAS depend on the number of threads.
"""

import numpy as np
from scipy.stats import rankdata

_SPLITS = 5
_ROUNDING = 1e-9  # a shorter vector is only what rounding has left of 0


def rank_scores(values: np.ndarray) -> np.ndarray:
    """Centred ranks of length 1, so that the inner product of two is Spearman's correlation."""
    return _unit(rankdata(values, axis=-1) - (values.shape[-1] + 1) / 2)


def inner(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The inner product of each pair of rows."""
    return np.sum(one * other, axis=-1)


def spearman(one: np.ndarray, other: np.ndarray) -> float:
    """NaN if either is constant."""
    return float(inner(rank_scores(one), rank_scores(other)))


def mean_of_known(values: np.ndarray) -> float:
    """The mean of what is not NaN, if anything."""
    known = values[~np.isnan(values)]
    return float(known.mean()) if len(known) else np.nan


def mean_pairwise(scores: np.ndarray) -> float:
    """The mean correlation of two runs, in linear time: the square of the scores' sum holds each
    pair's product twice, and 1 for each run."""
    scores = scores[~np.isnan(scores).any(axis=1)]
    runs, total = len(scores), scores.sum(axis=0)
    return float(inner(total, total) - runs) / (runs * (runs - 1)) if runs > 1 else np.nan


def beyond(scores: np.ndarray, explaining: np.ndarray) -> np.ndarray:
    """The part of each run's scores that is uncorrelated with its `explaining` scores."""
    explaining = np.nan_to_num(explaining)  # equal degrees explain nothing
    return _unit(scores - inner(scores, explaining)[:, None] * explaining)


def reliability(charge: np.ndarray) -> float:
    """The correlation to expect between the mean of these runs and that of as many others.

    Halves of the runs are compared, and Spearman and Brown's formula steps that up to all. Stepping
    up from single runs would describe the mean of ranks, which heavy tails set apart from the rank
    of means.
    """
    runs, half = len(charge), len(charge) // 2
    correlations = []
    for shift in range(0, half, max(half // _SPLITS, 1)):
        order = np.roll(np.arange(runs), shift)
        halves = (charge[order[:half]], charge[order[half : 2 * half]])
        correlations.append(spearman(*(each.mean(axis=0) for each in halves)))
    agreement = np.maximum(mean_of_known(np.array(correlations)), 0)
    return float(runs * agreement / (half + (runs - half) * agreement))


def expected_from_degree(charge: np.ndarray, degree: np.ndarray) -> np.ndarray:
    """The least-squares line of log(1 + charge) against log degree, as charge. Without logarithms,
    the few greatest hubs would decide it. A neuron without synapses can receive nothing."""
    expected, joined = np.zeros(len(charge)), degree > 0
    if joined.any():
        x, y = np.log(degree[joined]), np.log1p(charge[joined])
        direction = np.nan_to_num(_unit(x - x.mean()))  # equal degrees explain nothing
        expected[joined] = np.expm1(y.mean() + inner(direction, y) * direction).clip(0)
    return expected


def _unit(vectors: np.ndarray) -> np.ndarray:
    length = np.sqrt(inner(vectors, vectors))[..., None]
    return vectors / np.where(length > _ROUNDING, length, np.nan)
