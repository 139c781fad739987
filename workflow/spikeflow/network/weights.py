"""Draw the synapses' weights."""

import math

import numpy as np

from spikeflow.basics.streams import WEIGHTS
from spikeflow.kernel.random import generator
from spikeflow.kernel.threads import parallel_map

_BLOCK = 1 << 16
_FRACTION_BITS = 18


def draw_weights(
    count: int, weight_mean: float, weight_sd: float, seed: int, threads: int | None
) -> np.ndarray:
    """N(weight_mean, weight_sd²), rounded to an odd multiple of a power of two near
    weight_sd / 2^18.

    The dynamics adds such weights as integers, so the stored weights are exactly those simulated.
    None is 0, which SciPy would readily drop, unless `weight_sd` is.
    """
    if weight_sd == 0:
        return np.full(count, float(weight_mean))
    unit = math.ldexp(1, math.frexp(weight_sd)[1] - 1 - _FRACTION_BITS)
    mean = weight_mean - math.remainder(weight_mean, 2 * unit)
    weights = np.empty(count)

    def draw(first: int) -> None:
        block = weights[first : first + _BLOCK]
        generator(seed, WEIGHTS, first // _BLOCK).standard_normal(out=block)
        block *= weight_sd / unit / 2
        np.floor(block, out=block)
        block += 0.5
        block *= 2 * unit
        block += mean

    parallel_map(draw, range(0, count, _BLOCK), threads)
    return weights
