"""Arrays that start on a cache line."""

import math

import numpy as np
from numpy.typing import DTypeLike

_LINE = 64  # bytes


def aligned_zeros(shape: tuple[int, ...], kind: DTypeLike) -> np.ndarray:
    """Like `np.zeros`, so that 64 bytes of a row take one cache miss and not two."""
    size = math.prod(shape) * np.dtype(kind).itemsize
    memory = np.zeros(size + _LINE, np.uint8)
    return memory[-memory.ctypes.data % _LINE :][:size].view(kind).reshape(shape)
