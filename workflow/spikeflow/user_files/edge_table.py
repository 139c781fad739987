"""Read a table of cells as an edge list: find its header, its two ends and its weight."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, counts_rows, holds, is_number, is_text
from spikeflow.user_files.headers import axes_in, listed, named_column, names_ends, plain, with_role
from spikeflow.user_files.labels import number_nodes
from spikeflow.user_files.listing import Entries, Listing
from spikeflow.user_files.options import Reading

_WORM_TABLE = ["neuron1", "neuron2", "type", "nbr"]
_NAME_THEM = "set `columns`, as in {source: 1, target: 2, weight: 3}"


def as_edges(cells: Cells, reading: Reading) -> Listing:
    """The entries that the table lists."""
    if cells.konect:
        return _konect_listing(cells, reading)
    if cells.names is None and _has_header(cells, reading):
        cells = cells.headed()
    if not len(cells):
        raise InputError("there is a header, but no data below it")
    names = cells.names or []
    is_worm_table = list(map(plain, names)) == _WORM_TABLE
    if is_worm_table:
        cells = _sent_synapses(cells, reading)
    ends = _ends(cells, reading)
    labels, (u, v) = number_nodes(cells, ends, reading.verbatim)
    if reading.header is None:
        _refuse_second_header(cells, labels, u, v, names[ends[0]] if names else "source")
    source = plain(names[ends[0]]) if names else ""
    others = [k for k in range(len(cells.columns)) if k not in ends and (not names or names[k])]
    if names:
        reading.notes.append(f"edges from {names[ends[0]]!r} to {names[ends[1]]!r}")
    # Such a table has a row for each synapse, and its other numbers describe that synapse.
    counts_synapses = source.endswith("rootid") and bool(others) and not with_role("weight", names)
    weight: np.ndarray | None
    possible: list[str]
    if counts_synapses and "weight" not in reading.columns and not _is_lone_number(cells, others):
        reading.notes.append("the weight is the number of rows")
        column, possible, weight = None, [], np.ones(len(cells))
    else:
        column, possible = weight_column(cells, others, reading)
        weight = None if column is None else cells.numbers([column], "weight")[:, 0]
    synaptic = is_worm_table or bool(re.search("^pre|pre$", source))
    return Listing(
        "edge list",
        labels,
        Entries(u, v, weight, cells.place),
        directed=synaptic or None,
        rows_add=synaptic and weight is not None and any(k != column for k in others),
        possible_weights=possible,
    )


def weight_column(
    cells: Cells, others: Sequence[int], reading: Reading
) -> tuple[int | None, list[str]]:
    """The weight's column among the others. If none is clearly it, the names that could be."""
    names, wanted = cells.names or [], reading.columns.get("weight")
    column, possible = None, []
    if wanted is not None:
        if wanted.lower() != "none" or wanted in names:
            column = named_column(wanted, names, len(cells.columns))
    elif named := [k for k in with_role("weight", names) if k in others]:
        column = named[0]
    elif len(others) == 1 and (not names or _is_lone_number(cells, others)):
        column = others[0]
    else:
        possible = [_called(cells, k) for k in _measurements(cells, others)]
    if column is not None:
        reading.notes.append(f"the weight is {_called(cells, column)}")
    if ignored := [_called(cells, k) for k in others if k != column]:
        reading.notes.append(f"ignored {listed(ignored, 6)}")
    return column, possible


def _called(cells: Cells, index: int) -> str:
    return repr(cells.names[index]) if cells.names else f"column {index + 1}"


def _measurements(cells: Cells, others: Sequence[int]) -> list[int]:
    """The numeric columns that are not ids."""
    ids = with_role("label", cells.names or []) + with_role("row", cells.names or [])
    return [k for k in others if k not in ids and cells.is_numeric(k)]


def _is_lone_number(cells: Cells, others: Sequence[int]) -> bool:
    return len(others) == 1 and bool(_measurements(cells, others))


def _has_header(cells: Cells, reading: Reading) -> bool:
    """Words above numbers are a header. So are names such as `source`, unless they are nodes."""
    if reading.header is not None:
        return reading.header
    if not is_text(cells.columns[0]):
        return False
    body = cells.headed()
    top = body.names or []
    wanted = [reading.columns.get(role, "0") for role in ("source", "target", "weight")]
    if any(not name.isdecimal() and name != "none" for name in wanted):
        return True
    numeric = [body.is_numeric(k) for k in range(len(top))]
    if len(top) > 2 and not top[0] and all(top[1:]):
        return True  # above the row numbers of pandas or R
    if (
        top[0] == "0"
        and counts_rows(top)
        and len(body)
        and not any(map(is_number, body.row(0)[:2]))
    ):
        return True
    if (
        top == ["0", "1", "2"]
        and len(body)
        and all("." in cell for cell in body.columns[2][:100].to_pylist())
    ):
        raise _header_or_edge(cells)  # pandas' default names, above weights written otherwise
    worded, named = [not is_number(cell) for cell in top], names_ends(top)
    if not named and not any(worded[:2]):
        return False
    recurs = any(holds(column, top[:2]) for column in body.columns[:2])
    if any(numeric) and all(worded) and all(top[1:]) and not recurs:
        return True
    stems = {re.sub(r"\d+", "0", cell) for k in (0, 1) for cell in body.texts(k, 100)}
    if all("0" in (stem := re.sub(r"\d+", "0", cell)) and stem in stems for cell in top[:2]):
        return False  # cell1,cell2 above cell3,cell4
    if named and not recurs:
        return True
    has_number = any(n and not w for n, w in zip(numeric[2:], worded[2:], strict=True))
    if not named and (recurs or has_number):
        return False
    raise _header_or_edge(cells)


def _header_or_edge(cells: Cells) -> InputError:
    return InputError(
        f"{cells.place(0)}: {', '.join(cells.row(0))[:60]!r} could be a header or an edge; "
        "set `header: true` or `header: false`"
    )


def _ends(cells: Cells, reading: Reading) -> list[int]:
    names, count = cells.names or [], len(cells.columns)
    given = {
        role: named_column(reading.columns[role], names, count)
        for role in ("source", "target", "weight")
        if reading.columns.get(role, "none").lower() != "none"
    }
    found = [
        [given[end]] if end in given else with_role(end, names) for end in ("source", "target")
    ]
    if all(found):
        if found[0][0] == found[1][0]:
            raise InputError("columns: the source and the target are the same column")
        return [found[0][0], found[1][0]]
    if "source" in given or "target" in given:
        raise InputError("columns: name both the source and the target")
    if axes_in(names):
        raise InputError(
            f"the columns are {listed(names)}; if these are positions of neurons, "
            "set `format: coordinates`"
        )
    weights = [given["weight"]] if "weight" in given else with_role("weight", names)
    free = [k for k in range(count) if k not in weights and (not names or names[k])]
    if len(free) == 3 and free[0] in with_role("row", names):
        raise InputError(f"{names[free[0]]!r} could number the rows or be the source; {_NAME_THEM}")
    unclear = len(free) == 3 and weights and cells.is_numeric(free[2])
    unclear = unclear or any(plain(names[k]) == "type" for k in free[:2] if names)
    if not 2 <= len(free) <= 3 or unclear:
        raise InputError(
            f"{len(cells)} rows of {count} columns{f' ({listed(names)})' if names else ''} are "
            f"neither a square matrix nor a plain edge list; {_NAME_THEM}"
        )
    return free[:2]


def _refuse_second_header(
    cells: Cells, labels: list[str], u: np.ndarray, v: np.ndarray, source: str
) -> None:
    for word in {source, "source", "Source"}.intersection(labels):
        for row in np.flatnonzero(u == labels.index(word)).tolist():
            if with_role("target", [labels[v[row]]]):
                raise InputError(f"{cells.place(row)}: a second header? Remove it, or set `header`")


def _sent_synapses(cells: Cells, reading: Reading) -> Cells:
    """WormAtlas lists a chemical synapse twice, as sent (S, Sp) and as received (R, Rp)."""
    kinds = np.array([kind.upper() for kind in cells.texts(2)])
    received = np.isin(kinds, ["R", "RP"]) & np.isin(kinds, ["S", "SP"]).any()
    reading.count(int(received.sum()), "skipped {} row(s) of type R or Rp, which repeat S and Sp")
    reading.count(int((kinds == "NMJ").sum()), "skipped {} neuromuscular junction(s)")
    rows = np.flatnonzero(~received & (kinds != "NMJ"))
    columns = [column.take(rows) for column in cells.columns]
    if not reading.verbatim:  # some copies of the table spell a few neurons in lower case
        columns[:2] = [pc.utf8_upper(column.cast(pa.string())) for column in columns[:2]]
    return replace(cells, columns=columns, place=lambda row: cells.place(rows[row]))


def _konect_listing(cells: Cells, reading: Reading) -> Listing:
    """Source, target, and perhaps weight and time. A bipartite file numbers each side from 1."""
    if cells.konect == "bip":
        (left, (u,)), (right, (v,)) = (number_nodes(cells, [k], reading.verbatim) for k in (0, 1))
        labels = [f"left {label}" for label in left] + [f"right {label}" for label in right]
        v = v + len(left)
        reading.notes.append(f"bipartite, with {len(left):,} and {len(right):,} nodes")
    else:
        labels, (u, v) = number_nodes(cells, [0, 1], reading.verbatim)
    column, _ = weight_column(cells, range(2, len(cells.columns))[:1], reading)
    weight = None if column is None else cells.numbers([column], "weight")[:, 0]
    entries = Entries(u, v, weight, cells.place)
    return Listing("edge list", labels, entries, directed=cells.konect == "asym")
