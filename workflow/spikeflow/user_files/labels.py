"""Turn node labels into node numbers, and catch labels that are probably slips."""

from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS
from spikeflow.user_files.cells import Cells

_WHOLE = r"^[-+]?[0-9]{1,18}(\.0*)?$"
_DECIMAL = r"^[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?$"
_OR_ELSE = "or set `verbatim: true` to take every label as it is"


def number_nodes(cells: Cells, indices: list[int], verbatim: bool) -> tuple[list[str], np.ndarray]:
    """These columns' labels, sorted so that row order does not matter, and each cell's node."""
    columns = [cells.columns[index] for index in indices]
    if len({column.type for column in columns}) > 1:
        columns = [column.cast(pa.large_string()) for column in columns]
    encoded = pa.concat_arrays(columns).dictionary_encode(null_encoding="encode")
    if len(encoded.dictionary) > MAX_NEURONS:
        raise InputError(
            f"there are {len(encoded.dictionary):,} nodes; the limit is {MAX_NEURONS:,}"
        )
    texts = pc.fill_null(encoded.dictionary.cast(pa.large_string()), "")
    codes = encoded.indices.to_numpy()

    def refuse(label: int, reason: str) -> NoReturn:
        row = int(np.argmax(codes == label)) % len(cells)
        raise InputError(
            f"{cells.place(row)}: {reason.replace('{}', repr(texts[label].as_py()), 1)}"
        )

    if (blank := pc.index(texts, "").as_py()) >= 0:
        refuse(blank, "a node's label is missing; fill it in or remove the row")
    is_number = pc.match_substring_regex(texts, _DECIMAL)
    if verbatim:
        keys = texts
    elif 2 * pc.sum(is_number).as_py() <= len(texts):
        keys = pc.utf8_rtrim(pc.utf8_lower(pc.utf8_normalize(texts, "NFKC")), ".")
    elif (word := pc.index(is_number, False).as_py()) >= 0:
        refuse(word, f"the node {{}} is not a number, as most are; correct it, {_OR_ELSE}")
    elif pc.all(pc.match_substring_regex(texts, _WHOLE)).as_py():
        keys = pc.replace_substring_regex(texts, r"^\+|\.0*$", "").cast(pa.int64())
    else:
        keys = texts.cast(pa.float64())
        if (fraction := pc.index(pc.equal(keys, pc.floor(keys)), False).as_py()) >= 0:
            mend = "for positions of neurons, set `format: coordinates`"
            refuse(fraction, f"the node {{}} is a fraction; {mend}, {_OR_ELSE}")

    order = pc.sort_indices(keys).to_numpy()
    ranked = keys.take(order)
    if (twin := pc.index(pc.equal(ranked[1:], ranked[:-1]), True).as_py()) >= 0:
        other = encoded.dictionary[order[twin]].as_py()
        refuse(
            order[twin + 1],
            f"{{}} and {other!r} may be one node or two; spell them alike, {_OR_ELSE}",
        )
    node = np.empty(len(order), np.int32)
    node[order] = np.arange(len(order))
    return texts.take(order).to_pylist(), node[codes].reshape(len(indices), -1)
