"""Attach names and positions from other files to a graph's nodes, without reordering them."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, counts_rows
from spikeflow.user_files.coordinates import places_in
from spikeflow.user_files.formats import content_of
from spikeflow.user_files.headers import listed, named_column, plain, with_role
from spikeflow.user_files.listing import Listing
from spikeflow.user_files.opening import blaming
from spikeflow.user_files.options import Reading

_NO_REGION = ("background", "unknown", "labels", "regions")


def with_regions(listing: Listing, reading: Reading) -> Listing:
    """Apply `labels` and `coordinates`."""
    own = listing.labels if listing.named else None
    labels, positions = own, listing.positions
    if isinstance(reading.labels, list):
        labels = [
            reading.labels[row] for row in _rows(listing, [], [], len(reading.labels), reading)
        ]
    elif reading.labels:
        with blaming(Path(reading.labels)):
            names, keys = _names_in(Path(reading.labels), len(listing.labels), reading)
            labels = [names[row] for row in _rows(listing, [own], keys, len(names), reading)]
        reading.notes.append(f"names from {reading.labels}")
    if reading.coordinates:
        with blaming(Path(reading.coordinates)):
            columns = {
                k: v for k, v in reading.columns.items() if k != "label" or not reading.labels
            }
            inner = Reading(format="coordinates", columns=columns)
            cells, positions, axes, label = places_in(
                _table(Path(reading.coordinates), inner), inner
            )
            keys = [cells.texts(k) for k in range(len(cells.columns)) if k not in axes]
            rows = _rows(listing, [own, labels], keys, len(cells), reading)
        positions = positions[rows]
        if labels is None and label is not None:
            labels = np.array(cells.texts(label), object)[rows].tolist()
        reading.notes.append(f"positions from {reading.coordinates}")
    elif positions is not None:
        reading.notes.append("positions from the file")
    return replace(listing, labels=labels or listing.labels, positions=positions)


def distinct(labels: list[str], reading: Reading) -> list[str]:
    """Number the repeats of a name, so that each node can be told by its label."""
    taken = set(labels)
    if len(taken) == len(labels):
        return labels
    reading.count(len(labels) - len(taken), "numbered {} repeated name(s)")
    seen: Counter[str] = Counter()
    result = []
    for label in labels:
        seen[label] += 1
        while seen[label] > 1 and f"{label} ({seen[label]})" in taken:
            seen[label] += 1
        result.append(label if seen[label] == 1 else f"{label} ({seen[label]})")
    return result


def _table(path: Path, reading: Reading, *separators: str) -> Cells:
    content = content_of(path, reading, *separators)
    if not isinstance(content, Cells):
        raise InputError("this is a graph, not a table with a row for each node")
    return content


def _names_in(path: Path, nodes: int, reading: Reading) -> tuple[list[str], list[list[str]]]:
    """The names, and every column that could tell which node a row is."""
    cells = _table(path, Reading(format="edges"), "\t;,")  # a name may hold spaces
    if len(cells.columns) == 1 and all(
        " " in line and line.split()[0].isdecimal() for line in cells.texts(0)[1:]
    ):
        cells = _table(path, Reading(), " ")
    if len(cells) == 1 and cells.names is None and len(cells.columns) == nodes:
        return cells.row(0), [cells.row(0)]
    top, wanted = cells.row(0), reading.columns.get("label")
    is_header = with_role("label", top) or any(plain(cell) in _NO_REGION for cell in top)
    if (is_header and len(cells) != nodes) or (wanted and not wanted.isdecimal()):
        cells = cells.headed()
    count = len(cells.columns)
    words = [k for k in range(count) if not cells.is_numeric(k)]
    named = [k for k in with_role("label", cells.names or []) if k in words]
    if wanted:
        column = named_column(wanted, cells.names, count)
    elif named or len(words) == 1 or count == 1:
        column = (named or words or [0])[0]
    else:
        raise InputError(
            "it is unclear which column has the names; set `columns`, as in {label: 2}"
        )
    return cells.texts(column), [cells.texts(k) for k in range(count)]


def _rows(
    listing: Listing,
    namings: list[list[str] | None],
    keys: list[list[str]],
    count: int,
    reading: Reading,
) -> list[int]:
    """Each node's row: by name if a column has all the names, or else by position."""
    nodes, known = len(listing.labels), [names for names in namings if names]
    keys = [key for key in keys if len(set(key)) == count]
    for names in known:
        for key in keys:
            row_of = {name: row for row, name in enumerate(key)}
            if all(name in row_of for name in names):
                reading.count(count - nodes, "ignored {} region(s) that the graph lacks")
                return [row_of[name] for name in names]
    if listing.kind == "edge list":
        return _numbered_rows(listing.labels, count, keys)
    if count != nodes:
        raise InputError(f"there are {count:,} regions for the graph's {nodes:,} nodes")
    for names in (names for names in known if not counts_rows(names)):
        for key in keys:
            present = set(key)
            if any(name in present and name != key[row] for row, name in enumerate(names)):
                raise _unmatched([name for name in names if name not in present])
    return list(range(nodes))


def _numbered_rows(labels: list[str], count: int, keys: list[list[str]]) -> list[int]:
    """An edge list has no order of its own, so its nodes must be the numbers of rows."""
    if not all(map(str.isdecimal, labels)):
        raise _unmatched(
            min(
                ([n for n in labels if n not in key] for key in map(set, keys)),
                key=len,
                default=labels,
            )
        )
    numbers = list(map(int, labels))
    firsts = [first for first in (0, 1) if first <= min(numbers) and max(numbers) < count + first]
    if len(firsts) != 1:
        fault = "could count its rows from 0 or from 1" if firsts else f"are not its {count} rows"
        raise InputError(
            f"the nodes {min(numbers)} to {max(numbers)} {fault}; add a column with each row's node"
        )
    return [number - firsts[0] for number in numbers]


def _unmatched(missing: list[str]) -> InputError:
    return InputError(f"no row is called {listed(missing, 4)}; name each row as the graph does")
