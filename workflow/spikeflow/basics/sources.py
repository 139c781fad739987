"""The package's own source files, and quick digests of their text."""

import hashlib
import re
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent.parent
# The package imports itself in this one form (a test checks it). A pattern is used because
# parsing every module would add a noticeable delay to each job.
_IMPORT = re.compile(r"^ *from (spikeflow\.[\w.]+) import ", re.MULTILINE)


def digest_of(*parts: object) -> str:
    """A short digest of values that print the same in every process."""
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:16]


def file_digest(path: str | Path) -> str:
    """The SHA-256 of a file's content."""
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def file_of(module: str) -> Path:
    """Where a module of this package would be."""
    path = PACKAGE.joinpath(*module.split(".")[1:])
    return path / "__init__.py" if path.is_dir() else path.with_suffix(".py")


@cache
def source_of(module: str) -> str:
    """The text of a module of this package."""
    return file_of(module).read_text(encoding="utf-8")


def imported_modules(module: str) -> set[str]:
    """The module, and every module of this package that it imports, directly or not."""
    found, waiting = {module}, [module]
    while waiting:
        fresh = set(_IMPORT.findall(source_of(waiting.pop()))) - found
        found |= fresh
        waiting += fresh
    return found


@cache
def source_digest(module: str) -> str:
    """A digest of the module's text and of all that it imports from this package."""
    return digest_of(*map(source_of, sorted(imported_modules(module))))


@cache
def package_digest() -> str:
    """A digest of the text of every module."""
    return digest_of(*map(file_digest, sorted(PACKAGE.rglob("*.py"))))
