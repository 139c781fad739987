"""The one place where kernels are compiled and cached."""

import hashlib
import os
import uuid
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

from spikeflow.sweep.digests import source_digest

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


def step(function: Callable[..., Any]) -> Any:
    """Compile a step of a kernel, inlined where it is called. It may not allocate."""
    return numba.njit(**_OPTIONS, forceinline=True, no_cpython_wrapper=True, _nrt=False)(function)


def rare_step(function: Callable[..., Any]) -> Any:
    """Like `step`, but kept out of line so that the hot loop stays small."""
    return numba.njit(**_OPTIONS, no_cpython_wrapper=True, _nrt=False)(function)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile a function that Python calls. It releases the GIL and is cached on disk.

    Kernels work in arrays that the caller allocates. That removes reference counting from their
    loops, and gets them NumPy's huge pages.
    """
    compiled = numba.njit(**_OPTIONS, _nrt=False)(function)
    if folder := _cache_folder(function.__module__):
        default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder  # type: ignore[attr-defined]
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = default  # type: ignore[attr-defined]
        # Numba numbers its files 1, 2, ..., so two jobs that compile for different CPUs or types
        # at once could swap each other's machine code. Unique names need no lock.
        compiled._cache._cache_file._data_name = lambda _: f"{uuid.uuid4().hex}.nbc"
    return compiled


@cache
def _cache_folder(module: str) -> str | None:
    """A folder for this version of the module and all it imports; None if it is not writable.

    Numba's own check misses edits to a step in another file.
    """
    root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("spikeflow")
    version = hashlib.sha256(f"{source_digest(module)}{numba.__version__}".encode()).hexdigest()
    folder = Path(root, version[:16])
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError:
        return None
    return str(folder) if os.access(folder, os.W_OK) else None
