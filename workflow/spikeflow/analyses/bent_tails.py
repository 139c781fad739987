"""How much better a tail is fitted by a power law that bends down.

With r = x / cut-off, such a law gives x a probability in proportion to
exp(-exponent · log r - strength · bend(log r)). At strength 0 it is the power law. Its likelihood
is concave, and greatest where its means of log r and of the bend are those of the data.
"""

from collections.abc import Callable
from functools import cache

import numpy as np

Bend = Callable[[np.ndarray], np.ndarray]

_SUMMED = 500  # whole numbers; beyond them, the law's sums are integrals
# The integrals' panels, in log r, are fine at first for steep tails, and reach far for flat ones.
_PANELS = np.concatenate([[0], 2.0 ** np.arange(-50, 0), np.arange(1, 48), 2.0 ** np.arange(6, 10)])
_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(8)
_WEAKEST = 1e-9  # a bend that changes the log-likelihood by about so much counts as none


def _exponential_bend(log: np.ndarray) -> np.ndarray:
    """r, less its tangent at the cut-off. The exponent takes that up, and without it the two
    parameters can be told apart even on a narrow tail."""
    return np.where(log < 1e-5, log**2 / 2, np.expm1(log) - log)


BENDS: dict[str, Bend] = {"lognormal": np.square, "truncated": _exponential_bend}


def log_ratio(values: np.ndarray, counts: np.ndarray, exponent: float, bend: Bend) -> float:
    """The log-likelihood of the power law with this exponent, less that of the best bent law.

    The tail is given by its distinct values, ascending from the cut-off, and their counts.
    """
    cut_off, tail = values[0], counts.sum()
    seen = np.log1p((values - cut_off) / cut_off)
    mean_log, mean_bend = counts @ seen / tail, counts @ bend(seen) / tail
    logs, log_widths = _support(cut_off, mean_log, np.sqrt(counts @ (seen - mean_log) ** 2 / tail))
    # Both are measured from the data's means, in units of those, so each root is where a mean is 0.
    slope, curve = logs / mean_log - 1, bend(logs) / mean_bend - 1
    pure = exponent * mean_log

    def law(steepness: float, strength: float) -> tuple[np.ndarray, float]:
        """Its probabilities on the support, and the data's mean log-likelihood."""
        heights = log_widths - steepness * slope - strength * curve
        mass = np.exp(heights - heights.max())
        return mass / mass.sum(), -heights.max() - np.log(mass.sum())

    def best_law(log_strength: float) -> tuple[np.ndarray, float]:
        strength = np.exp(log_strength)
        steepness = _root(lambda steepness: law(steepness, strength)[0] @ slope, pure)
        return law(steepness, strength)

    def excess_bend(log_strength: float) -> float:
        return best_law(log_strength)[0] @ curve

    if excess_bend(np.log(_WEAKEST / tail)) <= 0:
        return 0.0
    gain = best_law(_root(excess_bend, 0.0))[1] - law(pure, 0)[1]
    return float(min(0.0, -tail * gain))  # strength 0 is a bent law too


def _root(falling: Callable[[float], float], guess: float) -> float:
    """Where a falling function is 0."""
    from scipy.optimize import brentq  # slow to import

    falling = cache(falling)
    step = 1.0 if falling(guess) > 0 else -1.0
    while falling(guess + step) * step > 0:
        guess, step = guess + step, 2 * step
    return brentq(falling, guess, guess + step, xtol=1e-9)


def _support(cut_off: float, mean_log: float, sd_log: float) -> tuple[np.ndarray, np.ndarray]:
    """Values of log r that stand for all whole numbers from the cut-off, and the log of how many
    each stands for. The integral is Gauss', with more panels where the data could make a peak."""
    start = np.log1p((_SUMMED - 0.5) / cut_off)
    around_data = mean_log + sd_log * np.arange(-8, 9)
    edges = np.union1d(start + _PANELS, around_data[around_data > start])
    half = np.diff(edges)[:, None] / 2
    logs, widths = (edges[:-1, None] + half * (1 + _NODES)).ravel(), (half * _WEIGHTS).ravel()
    return (
        np.concatenate([np.log1p(np.arange(_SUMMED) / cut_off), logs]),
        np.concatenate([np.zeros(_SUMMED), np.log(widths * cut_off) + logs]),
    )
