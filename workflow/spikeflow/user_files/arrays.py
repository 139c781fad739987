"""Read NumPy, SciPy and MATLAB files, and pick the array and the subject."""

import math
import warnings
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files.headers import listed
from spikeflow.user_files.opening import check_expansion, chosen, open_zip, suffix_of
from spikeflow.user_files.options import Reading

WIDEST_TABLE = 4  # a wider array can only be a matrix


def read_array(path: Path, reading: Reading) -> tuple[Any, list[str] | None]:
    """The file's array, or a list of matrices if it is a stack, and any names stored beside it."""
    if reading.subject:
        state = path.stat()
        variables = _stack_variables(path.absolute(), state.st_size, state.st_ctime_ns)
    else:
        variables = dict(_variables(path))
    arrays = {name: value for name, value in variables.items() if _is_table(value)}
    if not arrays:
        shapes = [
            f"{name} {getattr(value, 'shape', '')}".strip() for name, value in variables.items()
        ]
        raise InputError(
            f"there is no two-dimensional array of real numbers, only {listed(shapes) or 'nothing'}"
            "; save one matrix"
        )
    wants_matrix = reading.format in (None, "matrix")
    likely = [name for name, array in arrays.items() if _is_square(array) == wants_matrix]
    names = likely if likely and reading.variable is None else list(arrays)
    name = chosen(names, reading.variable, "arrays")
    if len(variables) > 1:
        reading.notes.append(f"the array is {name!r}")
    array = arrays[name]
    if isinstance(array, np.ndarray) and array.ndim == 3:
        array = list(np.moveaxis(array, _subject_axis(array), 0))
    size = (array[0] if isinstance(array, list) else array).shape[0]
    found = [
        [str(label).strip() for label in value]
        for key, value in variables.items()
        if ("name" in key.lower() or "label" in key.lower()) and _is_words(value, size)
    ]
    return array, found[0] if len(found) == 1 and len(set(found[0])) == size else None


def one_subject(stack: list[Any], reading: Reading) -> Any:
    """The matrix that `subject` picks."""
    subject = reading.subject or (1 if len(stack) == 1 else 0)
    if not 1 <= subject <= len(stack):
        raise InputError(
            f"this is a stack of {len(stack)} matrices; set `subject` to 1 to {len(stack)}"
        )
    reading.notes.append(f"subject {subject} of {len(stack)}")
    return stack[subject - 1]


@lru_cache(1)
def _stack_variables(path: Path, *_version: int) -> dict[str, Any]:
    """Subjects are read one after another, and must not each load the whole stack."""
    return dict(_variables(path))


def _variables(path: Path) -> Iterator[tuple[str, Any]]:
    if suffix_of(path) == ".npy":
        yield path.stem, np.asarray(np.load(path, mmap_mode="r"))
    elif suffix_of(path) == ".npz":
        open_zip(path, limits.FREE_ARRAY_BYTES).close()
        with np.load(path) as archive:
            is_sparse = "format" in archive and "shape" in archive
            yield from [(path.stem, sp.load_npz(path))] if is_sparse else archive.items()
    else:
        import pymatreader

        shapes = [
            shape
            for _, shape, kind in pymatreader.whosmat(path)
            if kind not in ("sparse", "logical")
        ]
        check_expansion(
            4 * sum(map(math.prod, shapes)), path.stat().st_size, limits.FREE_ARRAY_BYTES
        )
        with warnings.catch_warnings(action="ignore"):  # about objects, which we do not need
            content = pymatreader.read_mat(path)
        yield from _fields(content, "")


def _fields(struct: dict[str, Any], prefix: str) -> Iterator[tuple[str, Any]]:
    for name, value in sorted(struct.items()):
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif not name.startswith("__"):
            yield prefix + name, value


def _is_table(value: Any) -> bool:
    if isinstance(value, list):  # MATLAB's cell array, or a field of an array of structs
        return bool(value) and all(getattr(a, "ndim", 0) == 2 and _is_square(a) for a in value)
    if getattr(value, "ndim", 0) == 3:
        return value.dtype.kind in "biuf" and value.size > 0 and _is_square(value)
    return (
        getattr(value, "ndim", 0) == 2
        and value.dtype.kind in "biufU"
        and value.shape[1] > 1
        and value.shape[0] > 0
    )


def _is_square(array: Any) -> bool:
    return isinstance(array, list) or array.shape[1] in (array.shape[0], *array.shape[2:])


def _is_words(value: Any, count: int) -> bool:
    is_list = isinstance(value, list) or getattr(value, "ndim", 0) == 1
    return is_list and len(value) == count and all(isinstance(word, str) for word in value)


def _subject_axis(stack: np.ndarray) -> int:
    """First, as NumPy's users have it, or last, as MATLAB's do."""
    if stack.shape[0] != stack.shape[2]:
        return 2 if stack.shape[0] == stack.shape[1] else 0
    slices = {0: stack[0], 2: stack[:, :, 0]}
    symmetric = [axis for axis, s in slices.items() if np.allclose(s, s.T, equal_nan=True)]
    if len(symmetric) != 1:
        raise InputError(
            f"in an array of shape {stack.shape}, the subjects could be the first axis or the "
            "last; save each subject in its own file"
        )
    return symmetric[0]
