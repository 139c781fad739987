"""The entries that a file lists, and the one rule that turns them into an undirected network."""

import logging
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.graph.csr import Rows
from spikeflow.graph.pairs import pair_keys, upper_of

_log = logging.getLogger(__name__)
_SAME_WEIGHT = 1e-6  # relative; the two halves of a computed matrix differ by rounding
_DENSE = 0.5


class Listing(NamedTuple):
    """Entry k joins nodes u[k] and v[k]."""

    labels: list[str]
    u: np.ndarray
    v: np.ndarray
    weight: np.ndarray | None
    place: Callable[[int], str]
    is_matrix: bool = False


def undirected(
    listing: Listing, source: str, threshold: float | None, absolute: bool
) -> tuple[Rows, np.ndarray | None]:
    """Drop self-loops and zero weights, merge repeats in either direction, then threshold."""
    nodes, weight = len(listing.labels), listing.weight
    entries = np.flatnonzero(listing.u != listing.v)
    loops = len(listing.u) - len(entries)
    pair = pair_keys(listing.u[entries], listing.v[entries])
    if weight is None:
        pair.sort()
    else:
        order = np.argsort(pair)
        pair, entries = pair[order], entries[order]
        weight = weight[entries]
    first = np.diff(pair, prepend=-1) != 0
    if weight is not None:
        _check_weights(listing, entries, weight, first)
        weight = np.maximum.reduceat(weight, np.flatnonzero(first)) if len(weight) else weight
    pair, distinct = pair[first], int(first.sum())
    if weight is not None:
        keep = weight != 0
        if threshold is not None:
            keep &= (np.abs(weight) if absolute else weight) >= threshold
        else:
            _refuse_dense(listing, weight[keep])
        pair, weight = pair[keep], weight[keep]
    elif threshold is not None:
        raise InputError("`threshold` needs weights, and the file has none")
    _log.info(
        "%s: %d nodes and %d edges; dropped %d self-loops, merged %d repeated or reversed entries, "
        "left out %d with a weight of zero or below the threshold",
        *(source, nodes, len(pair), loops, len(first) - distinct, distinct - len(pair)),
    )
    if listing.is_matrix and weight is not None and (weight == 1).all():
        weight = None  # an adjacency matrix
    return upper_of(pair, nodes), weight


def _check_weights(
    listing: Listing, entries: np.ndarray, weight: np.ndarray, first: np.ndarray
) -> None:
    for entry in np.sort(entries[~np.isfinite(weight)])[:1]:
        raise InputError(
            f"{listing.place(entry)}: the weight is missing, NaN or infinite; "
            "give a number, or 0 for no edge"
        )
    mend = (
        "make the matrix symmetric, for example as (A + Aᵀ) / 2"
        if listing.is_matrix
        else "keep one, or make them equal"
    )
    differs = ~first[1:] & ~np.isclose(weight[1:], weight[:-1], rtol=_SAME_WEIGHT, atol=0)
    for k in np.flatnonzero(differs)[:1]:
        one, other = sorted((k, k + 1), key=lambda index: entries[index])
        ends = (listing.labels[end[entries[k]]] for end in (listing.u, listing.v))
        raise InputError(
            f"{listing.place(entries[one])} gives {' and '.join(map(repr, ends))} the weight "
            f"{weight[one]:.9g}, but {listing.place(entries[other])} "
            f"gives {weight[other]:.9g}; {mend}"
        )
    if listing.is_matrix:
        for k in np.flatnonzero(first & np.append(first[1:], True))[:1]:
            raise InputError(
                f"{listing.place(entries[k])} is {weight[k]:.9g}, but its mirror image is 0; {mend}"
            )


def _refuse_dense(listing: Listing, weight: np.ndarray) -> None:
    nodes = len(listing.labels)
    density = 2 * len(weight) / max(nodes * (nodes - 1), 1)
    is_dense = density > _DENSE if nodes >= 5 else listing.is_matrix and density == 1
    if is_dense and np.ptp(weight):
        raise InputError(
            f"{density:.0%} of all pairs have a weight, "
            f"from {weight.min():.3g} to {weight.max():.3g}, "
            "as in a correlation matrix; set `threshold` to the least weight of an edge "
            "(`threshold: 0` with `absolute: true` keeps them all)"
        )
