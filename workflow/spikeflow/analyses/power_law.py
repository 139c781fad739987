"""Fit a power law to the tail of whole numbers (Clauset, Shalizi and Newman 2009).

The law is the discrete one: from the cut-off on, x has a probability in proportion to x^-exponent.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from spikeflow.analyses.bent_tails import BENDS, log_ratio
from spikeflow.basics.streams import TAIL_RESAMPLES
from spikeflow.kernel.jit import kernel, rare_step
from spikeflow.kernel.random import generator

_LEAST_TAIL, _LEAST_DISTINCT, _CUT_OFFS_TRIED = 50, 5, 40
_RESAMPLES = 200
_NO_FIT = -1


def fit_power_law(values: ArrayLike) -> dict[str, float]:
    """Fit a power law to the tail of whole numbers, by maximum likelihood.

    The cut-off is the one with the least Kolmogorov–Smirnov distance, among 40 that leave tails of
    log-spaced sizes. The standard error is the exponent's spread over 200 resamples of the values,
    each with a cut-off of its own.

    The log-normal and the truncated law both contain the power law, so a log-likelihood ratio is
    never above 0. Its p says whether the alternative's gain could be chance.

    Args:
        values: Whole numbers, such as each node's degree. Those below 1 are left out.

    Returns:
        The fit, with the keys from `exponent` on under `degrees` in docs/columns.md. It is empty if
        there is too little of a tail, which takes 50 values from 1 up, 5 of them distinct.
    """
    values = np.asarray(values, float)
    for odd in values[~np.isfinite(values) | (values != np.floor(values))][:1]:
        raise ValueError(f"values: {odd:g} is not allowed; use whole numbers")
    distinct, counts = np.unique(values[values >= 1], return_counts=True)
    total = int(counts.sum())
    if total < _LEAST_TAIL:
        return {}
    sizes = np.geomspace(total, _LEAST_TAIL, _CUT_OFFS_TRIED).round().astype(np.int64)
    first, exponent, distance = _best_tail(distinct, counts, sizes)
    if first == _NO_FIT:
        return {}
    fit = {
        "exponent": exponent,
        "exponent_se": _standard_error(distinct, counts, sizes),
        "cut_off": int(distinct[first]),
        "tail_neurons": int(counts[first:].sum()),
        "ks_distance": distance,
    }
    for name, bend in BENDS.items():
        ratio = log_ratio(distinct[first:], counts[first:], exponent, bend)
        # The tail of χ² with one degree of freedom, at twice the gain.
        fit |= {f"{name}_log_ratio": ratio, f"{name}_p": math.erfc(math.sqrt(-ratio))}
    return fit


def _standard_error(values: np.ndarray, counts: np.ndarray, sizes: np.ndarray) -> float:
    rng, total, exponents = generator(0, TAIL_RESAMPLES), counts.sum(), []
    for _ in range(_RESAMPLES):
        drawn = rng.multinomial(total, counts / total)
        first, exponent, _ = _best_tail(values[drawn > 0], drawn[drawn > 0], sizes)
        if first != _NO_FIT:
            exponents.append(exponent)
    return float(np.std(exponents, ddof=1))


@kernel
def _best_tail(
    values: np.ndarray, counts: np.ndarray, sizes: np.ndarray
) -> tuple[int, float, float]:
    """The place of the best cut-off among the distinct values, its exponent and its KS distance.

    Each of the descending `sizes` proposes the highest cut-off that leaves at least so many values.
    """
    best, first, tried, tail = (_NO_FIT, math.nan, math.inf), 0, -1, sizes[0]
    for size in sizes:
        while tail - counts[first] >= size:
            first, tail = first + 1, tail - counts[first]
        if first != tried and len(values) - first >= _LEAST_DISTINCT:
            tried, exponent = first, _likeliest_exponent(values[first:], counts[first:], tail)
            distance = _ks_distance(values[first:], counts[first:], tail, exponent, best[2])
            if distance < best[2]:
                best = (first, exponent, distance)
    return best


@rare_step
def _likeliest_exponent(values: np.ndarray, counts: np.ndarray, tail: int) -> float:
    """The one whose mean of log x is the tail's. The secant method finds it in a few steps, since
    the log of that mean is nearly linear in log(exponent - 1)."""
    cut_off, mean_log = values[0], 0.0
    for i in range(len(values)):
        mean_log += counts[i] * _log_over(values[i], cut_off) / tail
    at = -math.log(mean_log - math.log1p(-0.5 / cut_off))  # as for a continuous law
    slope, move, last_excess = -1.0, 0.0, 0.0
    for _ in range(50):
        mass, log_mass = _sums_from(cut_off, cut_off, 1 + math.exp(at))
        excess = math.log(log_mass / mass / mean_log)
        if abs(excess) < 1e-12:
            break
        if move and excess != last_excess:
            slope = (excess - last_excess) / move
        move, last_excess = min(max(-excess / slope, -1.0), 1.0), excess
        at += move
    return 1 + math.exp(at)


@rare_step
def _ks_distance(
    values: np.ndarray, counts: np.ndarray, tail: int, exponent: float, enough: float
) -> float:
    """The greatest gap between the two distribution functions, or the first to reach `enough`."""
    cut_off, left, distance = values[0], tail, 0.0
    whole = _sums_from(cut_off, cut_off, exponent)[0]
    for i in range(len(values)):
        from_here = _sums_from(values[i], cut_off, exponent)[0] / whole
        above = from_here - math.exp(-exponent * _log_over(values[i], cut_off)) / whole
        distance = max(distance, abs(from_here - left / tail))
        left -= counts[i]
        distance = max(distance, abs(above - left / tail))
        if distance >= enough:
            break
    return distance


@rare_step
def _sums_from(x: float, cut_off: float, a: float) -> tuple[float, float]:
    """The sums of r^-a and of r^-a · log r, with r = y / cut_off, over y = x, x + 1, ...

    Hurwitz's zeta function would underflow on a steep tail. Terms are added one by one until they
    vary slowly, and the Euler–Maclaurin formula gives the rest.
    """
    mass = log_mass = 0.0
    while True:
        log = _log_over(x, cut_off)
        term = math.exp(-a * log)
        if x >= 4 * (a + 4):
            break
        if term <= 1e-17 * mass:
            return mass, log_mass
        mass, log_mass, x = mass + term, log_mass + term * log, x + 1
    rest = x / (a - 1) + 0.5 + a / (12 * x) - a * (a + 1) * (a + 2) / (720 * x**3)
    derivative = -x / (a - 1) ** 2 + 1 / (12 * x) - (3 * a * (a + 2) + 2) / (720 * x**3)
    return mass + term * rest, log_mass + term * (log * rest - derivative)


@rare_step
def _log_over(x: float, cut_off: float) -> float:
    return math.log1p((x - cut_off) / cut_off)
