"""Digests of source code, so that editing a module reruns exactly what depends on it."""

import hashlib
import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The package imports itself in this one form (a test checks it). A pattern is used because
# parsing every module would add a noticeable delay to each job.
_IMPORT = re.compile(r"^ *from (spikeflow\.[\w.]+) import ", re.MULTILINE)


@cache
def _source(module: str) -> str:
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    return file.read_text(encoding="utf-8")


def imported_modules(module: str) -> set[str]:
    """The module, and every module of this package that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        fresh = set(_IMPORT.findall(_source(waiting.pop()))) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def source_digest(module: str) -> str:
    """A short digest of the module's source and of all that it imports from this package."""
    sources = "\0".join(_source(name) for name in sorted(imported_modules(module)))
    return hashlib.sha256(sources.encode()).hexdigest()[:16]
