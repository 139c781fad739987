"""Read a table of positions, and check that their unit suits Eq. 1."""

from typing import NamedTuple

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, is_number
from spikeflow.user_files.headers import axes_in, named_column, with_role
from spikeflow.user_files.labels import number_nodes
from spikeflow.user_files.options import Reading

_FAR = 3  # Eq. 1 joins 6% of pairs at this distance, at the default α
_NEIGHBOURS_WITHIN_SCALE = 10


class Places(NamedTuple):
    """Positions in the order of the table's rows."""

    cells: Cells
    positions: np.ndarray
    axes: list[int]
    label: int | None


def places_in(cells: Cells, reading: Reading) -> Places:
    """Columns named x, y and z, or 2 or 3 columns after an optional label."""
    header = reading.header
    if header is None and cells.names is None:
        header = bool(axes_in(cells.row(0))) or not any(map(is_number, cells.row(0)))
        header |= len(cells.columns) > 2 and cells.row(0) == ["", *"012"][: len(cells.columns)]
    cells = cells.headed() if header else cells
    if not len(cells):
        raise InputError("there is a header, but no data below it")
    names, count = cells.names or [], len(cells.columns)
    wanted = reading.columns.get("coordinates", [])
    axes = [named_column(axis, names, count) for axis in wanted] or axes_in(names)
    if axes:
        label = next(iter(with_role("label", names)), None if 0 in axes else 0)
    else:
        label = 0 if count == 4 or not cells.is_numeric(0) else None
        axes = list(range(label is not None, count))
        numbered = (
            count == 3
            and label is None
            and len(cells) > 2
            and (np.diff(cells.numbers([0], "coordinate")[:, 0]) == 1).all()
        )
        if not 2 <= len(axes) <= 3 or numbered:
            raise InputError(
                "it is unclear which columns are coordinates; add a header such as label,x,y,z, "
                "or set `columns`, as in {coordinates: [2, 3, 4]}"
            )
    if "label" in reading.columns:
        label = named_column(reading.columns["label"], names, count)
    positions = np.ascontiguousarray(cells.numbers(axes, "coordinate"))
    for row in np.flatnonzero(~np.isfinite(positions).all(axis=1))[:1]:
        raise InputError(
            f"{cells.place(row)}: a coordinate is missing, NaN or infinite; "
            "give a number or remove the row"
        )
    if label is not None and set(cells.texts(label)) <= {"-", ""}:  # BrainNet writes -
        label = None
    return Places(cells, positions, axes, label)


def neurons_in(cells: Cells, reading: Reading) -> tuple[list[str], np.ndarray]:
    """Labels and positions, sorted by label if that tells the rows apart."""
    cells, positions, _, label = places_in(cells, reading)
    if label is None:
        return [str(node) for node in range(len(cells))], positions
    written = cells.texts(label)
    if not reading.verbatim and written[-1].lower() in ("total", "sum", "mean", "average"):
        raise InputError(
            f"{cells.place(len(cells) - 1)}: {written[-1]!r} is hardly a neuron; remove the row"
        )
    if len(set(written)) == len(written) or not all(written):  # a missing label is refused there
        labels, (nodes,) = number_nodes(cells, [label], reading.verbatim)
        return labels, positions[np.argsort(nodes)]
    # An atlas gives several regions one name. A repeated number or a repeated row is a slip.
    seen, numbered = set(), cells.is_numeric(label)
    for row, name in enumerate(written):
        if (identity := (name, None if numbered else tuple(positions[row]))) in seen:
            raise InputError(f"{cells.place(row)}: {name!r} is listed twice; keep one")
        seen.add(identity)
    return written, positions


def refuse_wrong_unit(positions: np.ndarray, synapses: int) -> None:
    """Refuse neurons that lie so far apart that most have no synapse."""
    if 2 * synapses >= len(positions) or len(positions) < 2:
        return
    from scipy.spatial import KDTree

    farthest = min(_NEIGHBOURS_WITHIN_SCALE, len(positions) - 1)
    distances, _ = KDTree(positions).query(positions, [2, farthest + 1])
    nearest, suggested = np.median(distances, axis=0)
    if nearest > _FAR:
        raise InputError(
            f"these {len(positions):,} neurons get only {synapses:,} synapse(s): the nearest is "
            f"typically {nearest:.3g} away, and a synapse is certain only below 1. Set `scale` to "
            f"the distance that counts as 1, such as `scale: {float(f'{suggested:.2g}'):g}`, "
            f"within which a neuron has about {farthest} others"
        )
