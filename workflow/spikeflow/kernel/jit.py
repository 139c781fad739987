"""The one place where kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba

from spikeflow.kernel.cache import with_cache
from spikeflow.kernel.steps import StepCompiler, for_any_constant

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_STEP_OPTIONS = _OPTIONS | {"no_cpython_wrapper": True, "pipeline_class": StepCompiler}


def step(function: Callable[..., Any]) -> Any:
    """Compile a step of a kernel, inlined where it is called. It may not allocate."""
    return for_any_constant(numba.njit(**_STEP_OPTIONS, forceinline=True)(function))


def rare_step(function: Callable[..., Any]) -> Any:
    """Like `step`, but kept out of line so that the hot loop stays small."""
    return for_any_constant(numba.njit(**_STEP_OPTIONS)(function))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It releases the GIL and is cached on disk.

    Kernels work in arrays that the caller allocates. That removes reference counting from their
    loops, and gets them NumPy's huge pages.
    """
    return with_cache(numba.njit(**_OPTIONS)(function))
