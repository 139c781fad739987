"""Turn node labels into node numbers, and catch labels that are probably slips."""

import unicodedata
from typing import NoReturn

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, cast, is_text, joined
from spikeflow.user_files.opening import check_nodes

_WHOLE = r"^[-+]?[0-9]{1,18}(\.0*)?$"
_DECIMAL = r"^[-+]?[0-9]+(\.[0-9]*)?([eE][-+]?[0-9]+)?$"
_EXACT_UP_TO = 2.0**53
_OR_ELSE = "or set `verbatim: true` to take every label as it is"


def number_nodes(cells: Cells, indices: list[int], verbatim: bool) -> tuple[list[str], np.ndarray]:
    """These columns' labels, sorted so that row order does not matter, and each cell's node."""
    columns = [cells.columns[index] for index in indices]
    if len({column.type for column in columns}) > 1:
        columns = [column.cast(pa.string()) for column in columns]
    ends = joined(columns)
    if not verbatim and (ids := _plain_ids(ends, cells.threads)) is not None:
        labels, nodes = _number_ids(ids)
        return labels, nodes.reshape(len(indices), -1)
    distinct, codes = _encode(ends)
    padded = pc.fill_null(distinct.cast(pa.string()), "")
    texts, trimmed = _encode(pa.chunked_array([pc.utf8_trim_whitespace(padded)]))
    if len(texts) < len(padded):
        codes = trimmed[codes]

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
        # Older versions of Arrow normalise differently, which would change the order of nodes.
        normal = [unicodedata.normalize("NFKC", text) for text in texts.to_pylist()]
        keys = pc.utf8_rtrim(pc.utf8_lower(pa.array(normal)), ".")
    elif (word := pc.index(is_number, False).as_py()) >= 0:
        refuse(word, f"the node {{}} is not a number, as most are; correct it, {_OR_ELSE}")
    elif pc.all(pc.match_substring_regex(texts, _WHOLE)).as_py():
        keys = pc.replace_substring_regex(texts, r"^\+|\.0*$", "").cast(pa.int64())
    elif pc.all(pc.match_substring_regex(texts, r"^[1-9][0-9]*$|^0$")).as_py():
        keys = pc.utf8_lpad(texts, pc.max(pc.utf8_length(texts)).as_py(), "0")  # too long for int64
    else:
        keys = texts.cast(pa.float64())
        if (rounded := pc.index(pc.greater(pc.abs(keys), _EXACT_UP_TO), True).as_py()) >= 0:
            refuse(rounded, "the node {} has lost its last digits; export the ids as text")
        if (fraction := pc.index(pc.equal(keys, pc.floor(keys)), False).as_py()) >= 0:
            mend = "for positions of neurons, set `format: coordinates`"
            refuse(fraction, f"the node {{}} is a fraction; {mend}, {_OR_ELSE}")

    order = pc.sort_indices(keys).to_numpy()
    ranked = keys.take(order)
    if (twin := pc.index(pc.equal(ranked[1:], ranked[:-1]), True).as_py()) >= 0:
        other = texts[order[twin]].as_py()
        refuse(
            order[twin + 1],
            f"{{}} and {other!r} may be one node or two; spell them alike, {_OR_ELSE}",
        )
    node = np.empty(len(order), np.int32)
    node[order] = np.arange(len(order))
    return texts.take(order).to_pylist(), node[codes].reshape(len(indices), -1)


def _encode(cells: pa.ChunkedArray) -> tuple[pa.Array, np.ndarray]:
    """The distinct values, and each cell's place among them."""
    encoded = cells.dictionary_encode(null_encoding="encode").combine_chunks()
    check_nodes(len(encoded.dictionary), len(cells))
    return encoded.dictionary, encoded.indices.to_numpy()


def _plain_ids(cells: pa.ChunkedArray, threads: int) -> np.ndarray | None:
    """The cells as integers, if each is one in its only spelling. Then there can be no slips."""
    if cells.null_count or not (is_text(cells) or pa.types.is_integer(cells.type)):
        return None
    try:
        ids = cast(cells, pa.int64(), threads)
    except pa.ArrowInvalid:
        return None
    is_odd = is_text(cells) and any(map(_has_sign_or_leading_zero, filter(len, cells.chunks)))
    return None if is_odd else ids


def _has_sign_or_leading_zero(numbers: pa.Array) -> bool:
    """Arrow's own comparison of texts would take longer than parsing them."""
    _, offsets, text = numbers.buffers()
    kind = "int32" if pa.types.is_string(numbers.type) else "int64"
    starts = np.frombuffer(offsets, kind)[numbers.offset :][: len(numbers) + 1]
    odd = np.flatnonzero(np.frombuffer(text, np.uint8).take(starts[:-1]) < ord("1"))
    return bool((starts[odd + 1] - starts[odd] > 1).any())


def _number_ids(ids: np.ndarray) -> tuple[list[str], np.ndarray]:
    if ids.min() >= 0 and (largest := ids.max()) < 4 * len(ids):  # a table is faster than a hash
        used = np.zeros(largest + 1, bool)
        used[ids] = True
        distinct, nodes = np.flatnonzero(used), (np.cumsum(used, dtype=np.int32) - 1)[ids]
        check_nodes(len(distinct), len(ids))
    else:
        unsorted, codes = _encode(pa.chunked_array([ids]))
        distinct, rank = np.unique(unsorted.to_numpy(), return_inverse=True)
        nodes = rank.astype(np.int32)[codes]
    return pa.array(distinct).cast(pa.string()).to_pylist(), nodes
