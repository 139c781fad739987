"""Decide whether cells are an edge list, a matrix or coordinates, and if they have a header."""

import logging
import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS
from spikeflow.user_files.cells import Cells, all_numbers, is_number, is_text
from spikeflow.user_files.labels import number_nodes
from spikeflow.user_files.listing import Listing

_log = logging.getLogger(__name__)
_NODE = "(node|neuron|vertex|cell|region|roi|id)*"
_FROM = "source|src|from|pre|presynaptic|start|tail|origin"
_TO = "target|tgt|dst|dest|to|post|postsynaptic|end|head|destination"
_NAMES = {
    "source": f"{_NODE}({_FROM}){_NODE}|{_NODE}(?<=.)(1|a)|u|i",
    "target": f"{_NODE}({_TO}){_NODE}|{_NODE}(?<=.)(2|b)|v|j",
    "weight": "(edge)?(weights?|w|strength|value|correlation|r)",
    "label": f"{_NODE}(label|name)|{_NODE}(?<=.)",
    **{axis: f"(pos|position|coord)?{axis}(pos|position|coord|mm|um)?" for axis in "xyz"},
}
_COORDINATES = (
    "if these are positions of neurons, list the file under `networks` with `format: coordinates`"
)


def listing_of(cells: Cells, kind: str | None, header: bool | None, verbatim: bool) -> Listing:
    """Read the cells as an edge list or a matrix. `kind` and `header` settle what is unclear."""
    if kind != "edges" and (matrix := _as_matrix(cells, kind, header)):
        return matrix
    if kind == "matrix":
        raise InputError(
            f"{len(cells)} rows and {len(cells.columns)} columns are not a square matrix"
        )
    names, cells = _split_header(cells, header)
    source, target, weight = _edge_columns(cells, names)
    labels, (u, v) = number_nodes(cells, [source, target], verbatim)
    for word in {*(names or ())[source : source + 1], "source", "Source"} & set(labels):
        for row in np.flatnonzero(u == labels.index(word)).tolist():
            if header is None and _role(labels[v[row]]) == "target":
                raise InputError(f"{cells.place(row)}: a second header? Remove it, or set `header`")
    return Listing(
        labels, u, v, None if weight is None else cells.numbers(weight, "weight"), cells.place
    )


def matrix_listing(matrix: np.ndarray | sp.sparray, labels: list[str] | None = None) -> Listing:
    """The nonzero entries of a square matrix. Without labels, nodes are numbered from 0."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or matrix.dtype.kind not in "biuf":
        raise InputError(
            f"an array of {matrix.dtype} with shape {matrix.shape} "
            "is not a square matrix of real numbers"
        )
    if matrix.shape[0] > MAX_NEURONS:
        raise InputError(f"there are {matrix.shape[0]:,} nodes; the limit is {MAX_NEURONS:,}")
    entries = sp.coo_array(matrix.astype(float))
    entries.eliminate_zeros()
    u, v = entries.coords
    labels = labels or [str(node) for node in range(matrix.shape[0])]
    return Listing(labels, u, v, entries.data, lambda k: f"row {u[k] + 1}, column {v[k] + 1}", True)


def coordinates_of(
    cells: Cells, header: bool | None, verbatim: bool
) -> tuple[list[str], np.ndarray]:
    """Labels and positions: columns named x, y and z, or 2 or 3 columns after an optional label."""
    if header is None and cells.names is None:
        header = "x" in map(_role, cells.row(0)[1:]) or not any(map(is_number, cells.row(0)))
    names, cells = _split_header(cells, header)
    roles, count = [_role(name) for name in names or []], len(cells.columns)
    if "x" in roles:
        axes = [roles.index(axis) for axis in "xyz" if axis in roles]
        label = roles.index("label") if "label" in roles else None if 0 in axes else 0
    else:
        label = 0 if count == 4 or not all_numbers(cells.columns[0]) else None
        axes = list(range(label is not None, count))
        numbered = (
            count == 3
            and label is None
            and len(cells) > 2
            and (np.diff(cells.numbers(0, "coordinate")) == 1).all()
        )
        if not 2 <= len(axes) <= 3 or numbered:
            raise InputError(
                "it is unclear which columns are coordinates; add a header such as label,x,y,z"
            )
    positions = np.column_stack([cells.numbers(axis, "coordinate") for axis in axes])
    for row in np.flatnonzero(~np.isfinite(positions).all(axis=1))[:1]:
        raise InputError(
            f"{cells.place(row)}: a coordinate is missing, NaN or infinite; "
            "give a number or remove the row"
        )
    if label is None:
        return [str(node) for node in range(len(cells))], positions
    labels, (nodes,) = number_nodes(cells, [label], verbatim)
    if not verbatim and (last := labels[nodes[-1]]).lower() in ("total", "sum", "mean", "average"):
        raise InputError(f"{cells.place(-1)}: {last!r} is hardly a neuron; remove the row")
    order = np.argsort(nodes, kind="stable")
    for row in order[1:][np.diff(nodes[order]) == 0][:1]:
        raise InputError(f"{cells.place(row)}: {labels[nodes[row]]!r} is listed twice; keep one")
    return labels, positions[order]


def _role(name: str) -> str | None:
    plain = re.sub(r"[\W_]", "", name.lower())
    return next((role for role, pattern in _NAMES.items() if re.fullmatch(pattern, plain)), None)


def _as_matrix(cells: Cells, kind: str | None, header: bool | None) -> Listing | None:
    """A square of numbers, with labels above it, beside it, both or neither."""
    rows, columns = len(cells) + (cells.names is not None), len(cells.columns)
    if abs(rows - columns) > 1:
        return None
    top = cells.names or cells.row(0)
    body = cells if cells.names else cells.below(1)
    side = [str(label) for label in body.columns[0].to_pylist()]
    if {"source", "target"} <= set(map(_role, top)):
        return None
    above = {label.lower(): index for index, label in enumerate(top) if index}
    labels: list[str] | None
    values: Sequence[int]
    if rows == columns and not is_number(top[0]) and top[1:] == side:
        labels, values = side, range(1, columns)
    elif (
        rows == columns and not is_number(top[0]) and sorted(above) == sorted(map(str.lower, side))
    ):
        labels, values = side, [above[label.lower()] for label in side]
    elif (
        rows == columns + 1
        and header is not False
        and (columns > 3 or kind or not any(map(is_number, top)))
    ):
        labels, values = top, range(columns)
    elif (
        rows == columns - 1
        and columns > 3
        and not cells.names
        and not all_numbers(cells.columns[0])
    ):
        labels, values, body = [top[0], *side], range(1, columns), cells
    elif rows == columns and not cells.names and not header and all(map(is_number, top[1:])):
        labels, values, body = None, range(columns), cells
    else:
        return None
    if len(values) <= 3 and kind is None and values[0] == 0:
        if not all(all_numbers(body.columns[index]) for index in values):
            return None
        raise InputError(
            f"{len(values)} rows of {len(values)} numbers could be a matrix or an edge list; "
            "set `format: matrix` or `format: edges`"
        )
    if labels and len(set(labels)) < len(labels):
        raise InputError(
            f"{cells.place(0)}: read as the matrix's labels, this row repeats one; "
            "give each node its own, or make the matrix square"
        )
    return matrix_listing(
        np.column_stack([body.numbers(index, "entry") for index in values]), labels
    )


def _split_header(cells: Cells, header: bool | None) -> tuple[list[str] | None, Cells]:
    if header is None and cells.names is None:
        header = is_text(cells.columns[0]) and _has_header(cells)
    names, body = (
        (cells.row(0), cells.below(1)) if header and not cells.names else (cells.names, cells)
    )
    if not len(body):
        raise InputError("there is a header, but no data below it")
    return names, body


def _has_header(cells: Cells) -> bool:
    """Words above numbers are a header. So are names such as `source`, unless they are nodes."""
    top, body = cells.row(0), cells.below(1)
    numeric = [all_numbers(column) for column in body.columns]
    worded = [not is_number(cell) for cell in top]
    named = {"source", "target"} <= set(map(_role, top))
    ends = pa.array(top[:2], pa.large_string())
    recurs = any(pc.any(pc.is_in(column, ends)).as_py() for column in body.columns[:2])
    if any(numeric) and all(worded) and all(top[1:]) and not recurs:
        return True
    if named and not recurs:
        return True
    if not named and (
        recurs
        or not any(worded[:2])
        or any(n and not w for n, w in zip(numeric[2:], worded[2:], strict=True))
    ):
        return False
    raise InputError(
        f"{cells.place(0)}: {', '.join(top)[:60]!r} could be a header or an edge; "
        "set `header: true` or `header: false`"
    )


def _edge_columns(cells: Cells, names: list[str] | None) -> tuple[int, int, int | None]:
    roles, count = [_role(name) for name in names or []], len(cells.columns)
    if "x" in roles and "y" in roles:
        raise InputError(f"the columns are {', '.join(names or [])}; {_COORDINATES}")
    if "source" in roles and "target" in roles:
        source, target = roles.index("source"), roles.index("target")
    else:
        unnamed = [i for i in range(count) if not names or (names[i] and roles[i] != "weight")]
        if not 2 <= len(unnamed) <= 3 - ("weight" in roles):
            raise InputError(
                f"{len(cells)} rows of {count} columns are neither a square matrix nor a plain "
                "edge list; add a header that names the columns source, target and weight"
            )
        source, target = unnamed[:2]
    if "weight" in roles:
        return source, target, roles.index("weight")
    others = [i for i in range(count) if i not in (source, target) and (not names or names[i])]
    if names and (
        len(others) != 1 or not all_numbers(cells.columns[others[0]]) or roles[others[0]] == "label"
    ):
        if others:
            _log.info("no column is called weight; ignored %s", ", ".join(names[i] for i in others))
        return source, target, None
    if names:
        _log.info("the column %r is taken as the weight", names[others[0]])
    return source, target, others[0] if others else None
