"""Keep compiled kernels on disk. A cache that is damaged, full or missing only costs time."""

import logging
import os
import shutil
import sys
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding
import numba
import platformdirs
from numba.core.compiler_lock import global_compiler_lock

from spikeflow.basics.machine import take_lock
from spikeflow.basics.sources import PACKAGE, digest_of, file_digest, source_digest


def with_cache(compiled: Any) -> Any:
    """Make a numba function load each of its signatures from disk, or compile and save it."""
    compile_or_load, function = compiled.compile, compiled.py_func

    def through_cache(signature: Any) -> Any:
        # Numba's own check misses an edit to a step in another file. And with a folder for each
        # signature and CPU, jobs cannot swap each other's code, even where locks do not work.
        entry = digest_of(source_digest(function.__module__), str(signature), _toolchain())
        with global_compiler_lock, ExitStack() as held:
            for root in _roots():
                folder = Path(root, f"{function.__name__}-{entry}")
                with suppress(OSError):
                    folder.mkdir(parents=True, exist_ok=True)
                    # Of many jobs that start together, one compiles and the rest load its result.
                    take_lock(held.enter_context((folder / "lock").open("w")), wait=True)
                    return _compile_in(folder, compiled, lambda: compile_or_load(signature))
            return compile_or_load(signature)  # if only saving failed, this is already done

    compiled.compile = through_cache
    return compiled


def _compile_in(folder: Path, compiled: Any, compile_or_load: Callable[[], Any]) -> Any:
    """Numba would run damaged machine code, so it sees only files that match their seal."""
    code, seal = folder / "code", folder / "seal"
    sealed = seal.read_bytes() if seal.exists() else None
    if sealed != _seal_of(code):
        shutil.rmtree(code, ignore_errors=True)
        _explain_the_wait()
    code.mkdir(exist_ok=True)
    default, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(code)
    try:
        compiled.enable_caching()
    finally:
        numba.config.CACHE_DIR = default
    # Before loading, numba imports all that compiling needs, which is a quarter of a short job.
    with suppress(AttributeError):
        compiled._cache.load_overload = compiled._cache._load_overload
    result = compile_or_load()
    if sealed != (now := _seal_of(code)):
        seal.write_bytes(now)
    return result


@cache
def _explain_the_wait() -> None:
    logging.getLogger(__name__).warning(
        "spikeflow is compiling code for this machine. It takes some seconds, the first time only."
    )


def _seal_of(code: Path) -> bytes:
    return digest_of(*map(file_digest, sorted(code.glob("*/*")))).encode()


def _roots() -> list[str]:
    roots = (
        os.environ.get("NUMBA_CACHE_DIR"),
        platformdirs.user_cache_dir("spikeflow"),
        os.environ.get("SPIKEFLOW_SPARE_CACHE"),  # set by the workflow, for nodes with no home
    )
    return [root for root in roots if root]


@cache
def _toolchain() -> tuple[object, ...]:
    cpu = numba.config.CPU_NAME or llvmlite.binding.get_host_cpu_name()
    # Numba's own key lacks these, so code built for debugging would stand in for the usual.
    switches = numba.config.BOUNDSCHECK, numba.config.OPT, numba.config.DEBUGINFO_DEFAULT
    return numba.__version__, sys.version_info[:2], cpu, switches, str(PACKAGE)
