"""Working arrays that start on a cache line, and lie on huge pages even if they are small."""

import math

import numpy as np
from numpy.typing import DTypeLike

_LINE, _HUGE_PAGE = 64, 1 << 21  # bytes
_LEAST_BLOCK = 16 * _HUGE_PAGE  # a smaller one may come from the heap, and be cleared at once


class Arena:
    """Cuts arrays from large blocks. A block takes memory where it is used, until all are gone."""

    def __init__(self) -> None:
        self._free = np.empty(0, np.uint8)

    def zeros(self, shape: tuple[int, ...] | int, kind: DTypeLike) -> np.ndarray:
        """Like `np.zeros`."""
        size = math.prod(np.atleast_1d(shape).tolist()) * np.dtype(kind).itemsize
        if size > len(self._free):
            block = np.zeros(max(size, _LEAST_BLOCK) + _HUGE_PAGE, np.uint8)
            self._free = block[-block.ctypes.data % _HUGE_PAGE :]
        array, self._free = self._free[:size], self._free[size + -size % _LINE :]
        return array.view(kind).reshape(shape)
