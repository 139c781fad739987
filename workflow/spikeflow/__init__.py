"""The spike-flow model of geometric neural networks. docs/python.md introduces these functions.

Graphs and weights are square matrices, dense or sparse. `seed` fixes a function's random draws.
`threads` defaults to every core, and never changes a result.
"""

import ast
from importlib import import_module
from pathlib import Path
from typing import Any

__version__ = "0.3.0"

# The stub lists the public names. Each is imported on first use, so that the Snakefile and the
# command line do not wait for numba.
_MODULE_OF = {
    alias.name: statement.module
    for statement in ast.parse(Path(__file__).with_suffix(".pyi").read_bytes()).body
    if isinstance(statement, ast.ImportFrom) and statement.module
    for alias in statement.names
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'spikeflow' has no attribute {name!r}")
    return getattr(import_module(_MODULE_OF[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
