"""Counter-based random numbers (SplitMix64).

Draw `index` of a stream is a pure function of the stream's key, so it belongs to a fixed piece of
work and not to whichever thread gets there first.
"""

import math

import numpy as np
from numba import uint64

from spikeflow.kernel.jit import step

# The largest value of `exponential`: uniforms are multiples of 2^-53 in (0, 1].
LARGEST_EXPONENTIAL = 53 * math.log(2)
_BITS_OF_ROOT_HALF = int(np.float64(math.sqrt(0.5)).view(np.int64))


def stream_keys(seed: int, *path: int, count: int = 1) -> np.ndarray:
    """Independent keys for a piece of work. `path` starts with a name from basics/streams.py."""
    return np.random.SeedSequence(seed, spawn_key=path).generate_state(count, np.uint64)


def generator(seed: int, *path: int) -> np.random.Generator:
    """A NumPy generator for the piece of work that `path` names."""
    return np.random.Generator(np.random.SFC64(np.random.SeedSequence(seed, spawn_key=path)))


@step
def bits(key: int, index: int) -> int:
    """64 random bits."""
    z = uint64(key) + uint64(index) * uint64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> uint64(30))) * uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> uint64(27))) * uint64(0x94D049BB133111EB)
    return z ^ (z >> uint64(31))


@step
def uniform(key: int, index: int) -> float:
    """Uniform on (0, 1]."""
    return (np.int64(bits(key, index) >> uint64(11)) + 1) * 2.0**-53


@step
def exponential(key: int, index: int) -> float:
    """Exponential with mean 1."""
    return -_log(uniform(key, index))


@step
def _log(x: float) -> float:
    """log(x) to double precision. Unlike the C library's, it vectorises, and is the same on every
    machine. With x = m · 2^e and m near 1, log m = 2 atanh((m - 1) / (m + 1))."""
    word = np.float64(x).view(np.int64)
    exponent = (word - _BITS_OF_ROOT_HALF) >> 52
    mantissa = np.int64(word - (exponent << 52)).view(np.float64)
    z = (mantissa - 1) / (mantissa + 1)
    y = z * z
    series = 1 / 11 + y * (1 / 13 + y * (1 / 15 + y * (1 / 17 + y * (1 / 19))))
    series = 1 + y * (1 / 3 + y * (1 / 5 + y * (1 / 7 + y * (1 / 9 + y * series))))
    return exponent * math.log(2) + 2 * z * series


@step
def below(key: int, index: int, count: int) -> int:
    """Uniform on 0 .. count - 1 < 2^32: a product's top word, in halves that vectorise."""
    word, half, factor = bits(key, index), uint64(32), uint64(np.uint32(count))
    return ((word >> half) * factor + (uint64(np.uint32(word)) * factor >> half)) >> half
