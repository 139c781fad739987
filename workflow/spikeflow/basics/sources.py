"""Digests of source code, so that editing a module reruns exactly what depends on it."""

import hashlib
import re
from functools import cache
from pathlib import Path

_PACKAGE = Path(__file__).parent.parent
# The package imports itself in this one form (a test checks it). A pattern is used because
# parsing every module would add a noticeable delay to each job.
_IMPORT = re.compile(r"^ *from (spikeflow\.[\w.]+) import ", re.MULTILINE)
# An analysis ends with the function that draws it, which its table does not depend on.
_FIGURE = "\ndef figure("


@cache
def _source(module: str, with_figure: bool) -> str:
    path = _PACKAGE.joinpath(*module.split(".")[1:])
    file = path / "__init__.py" if path.is_dir() else path.with_suffix(".py")
    source = file.read_text(encoding="utf-8")
    return source if with_figure else source.partition(_FIGURE)[0]


def imported_modules(module: str, with_figure: bool = False) -> set[str]:
    """The module, and every module of this package that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        fresh = set(_IMPORT.findall(_source(waiting.pop(), with_figure))) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def source_digest(*modules: str, with_figure: bool = False) -> str:
    """A short digest of the modules' source and of all that they import from this package."""
    names = sorted(set().union(*(imported_modules(module, with_figure) for module in modules)))
    sources = "\0".join(_source(name, with_figure) for name in names)
    return hashlib.sha256(sources.encode()).hexdigest()[:16]
