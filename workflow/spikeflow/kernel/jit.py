"""The one place where kernels are compiled and cached."""

import hashlib
import os
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

from spikeflow.basics.sources import source_digest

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
    compiled: Any = numba.njit(**_OPTIONS, _nrt=False)(function)
    if folder := _cache_folder(function.__module__):
        default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, folder
        try:
            compiled.enable_caching()
        finally:
            numba.config.CACHE_DIR = default
        compiled.compile = _one_job_at_a_time(compiled.compile, Path(folder, function.__name__))
        # Numba numbers its files 1, 2, ..., so where locks do not work, two jobs that compile for
        # different CPUs at once could swap each other's machine code. Unique names prevent that.
        compiled._cache._cache_file._data_name = lambda _: f"{uuid.uuid4().hex}.nbc"
        # Before loading, numba imports all that compiling needs, which is a quarter of a short job.
        compiled._cache.load_overload = compiled._cache._load_overload
    return compiled


def _one_job_at_a_time(compile_or_load: Callable[..., Any], lock: Path) -> Callable[..., Any]:
    """Of many jobs that start together, one compiles and the rest load its result."""

    def locked(signature: Any) -> Any:
        with ExitStack() as held:
            with suppress(OSError, ImportError):  # without a lock, work is only repeated
                import fcntl

                fcntl.flock(held.enter_context(lock.with_suffix(".lock").open("w")), fcntl.LOCK_EX)
            return compile_or_load(signature)

    return locked


@cache
def _cache_folder(module: str) -> str | None:
    """A folder for this version of the module and all it imports; None if none is writable.

    Numba's own check misses edits to a step in another file.
    """
    version = hashlib.sha256(f"{source_digest(module)}{numba.__version__}".encode()).hexdigest()
    roots = (
        os.environ.get("NUMBA_CACHE_DIR"),
        platformdirs.user_cache_dir("spikeflow"),
        os.environ.get("SPIKEFLOW_SPARE_CACHE"),  # set by the workflow, for nodes with no home
    )
    for root in filter(None, roots):
        folder = Path(root, version[:16])
        with suppress(OSError):
            folder.mkdir(parents=True, exist_ok=True)
            if os.access(folder, os.W_OK):
                return str(folder)
    return None
