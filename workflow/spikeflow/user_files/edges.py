"""The one rule that turns a listing into undirected edges: join the directions, then select."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp
from numba import uint64

from spikeflow.basics.errors import InputError
from spikeflow.basics.streams import FILE_TIES
from spikeflow.graph.csr import Rows, entries, matrix_of, row_starts
from spikeflow.graph.pairs import upper_of
from spikeflow.graph.threshold import edges_to_keep
from spikeflow.kernel.jit import kernel
from spikeflow.kernel.random import generator
from spikeflow.user_files.listing import Listing
from spikeflow.user_files.options import Reading
from spikeflow.user_files.pairs import Block, Pairs, agree, pairs_of

_DENSE = 0.5
Join = Callable[[np.ndarray, np.ndarray], np.ndarray]


def _greater(forward: np.ndarray, backward: np.ndarray) -> np.ndarray:
    """Of the directions that are there: a negative weight does not lose to a missing one."""
    both = (forward != 0) & (backward != 0)
    return np.maximum(forward, backward, out=forward + backward, where=both)


_JOINS: dict[str, Join] = {"sum": np.add, "mean": lambda f, b: (f + b) / 2, "max": _greater}


class Edges(NamedTuple):
    """The undirected graph, and the directions if the file has them."""

    upper: Rows
    weights: np.ndarray | None
    only_ones: bool  # an adjacency matrix, whose ones are no weights
    directed: sp.csr_array | None


@dataclass
class _Survey:
    listed: int = 0
    forward: int = 0
    backward: int = 0
    both: int = 0
    symmetric: bool = True
    least: float = np.inf
    greatest: float = -np.inf


def edges_of(listing: Listing, reading: Reading, seed: int) -> Edges:
    """Apply `directed`, `symmetrize`, and `threshold` or `keep`."""
    nodes, pairs = len(listing.labels), pairs_of(listing, reading)
    survey = _survey(pairs)
    selects = reading.threshold is not None or reading.keep is not None
    if selects and not pairs.weighted:
        option = "threshold" if reading.keep is None else "keep"
        raise InputError(f"`{option}` needs weights, and the file has none")
    if not selects and listing.kind != "graph":
        _refuse_dense(listing, survey)
    is_directed = _is_directed(listing, survey, reading)
    if pairs.weighted:
        join = _join(listing, pairs, survey, reading)
        keys, weights, *directions = _selected(pairs, join, nodes, is_directed, reading, seed)
    else:
        ((keys, *directions),), weights = pairs.blocks(), None
        reading.count(survey.both, "merged the two directions of {} pair(s)")
    reason = "too weak" if selects else "of weight 0"
    reading.count(survey.listed - len(keys), f"left out {{}} pair(s) {reason}")
    upper = upper_of(keys, nodes)
    only_ones = listing.kind != "edge list" and survey.least == survey.greatest == 1
    directed = _directed(upper, *directions) if is_directed else None
    return Edges(upper, weights, only_ones, directed)


def _survey(pairs: Pairs) -> _Survey:
    survey = _Survey()
    for keys, forward, backward in pairs.blocks():
        ahead, back, both, least, greatest = _scan(forward, backward)
        survey.listed += len(keys)
        survey.forward += ahead
        survey.backward += back
        survey.both += both
        survey.symmetric = survey.symmetric and agree(forward, backward)
        if pairs.weighted:
            survey.least, survey.greatest = min(survey.least, least), max(survey.greatest, greatest)
    return survey


@kernel
def _scan(forward: np.ndarray, backward: np.ndarray) -> tuple[int, int, int, float, float]:
    """How many pairs have a weight forward, backward and both ways, and the weights' range."""
    ahead = back = both = 0
    least, greatest = np.inf, -np.inf
    for k in range(len(forward)):
        ahead += forward[k] != 0
        back += backward[k] != 0
        both += (forward[k] != 0) & (backward[k] != 0)
        for weight in (np.float64(forward[k]), np.float64(backward[k])):
            if (weight != 0) & ((weight < least) | (weight > greatest)):  # rare, so it is foreseen
                least, greatest = min(least, weight), max(greatest, weight)
    return ahead, back, both, least, greatest


def _is_directed(listing: Listing, survey: _Survey, reading: Reading) -> bool:
    if reading.directed and listing.directed is False:
        raise InputError("the file says that it is undirected; remove `directed`")
    if reading.directed is not None:
        return reading.directed
    if survey.symmetric:
        return False
    if listing.directed is not None:
        return listing.directed
    if listing.kind == "matrix":
        is_triangle = not (survey.forward and survey.backward)
        reading.notes += ["only one triangle is filled"] * is_triangle
        return not is_triangle
    return survey.both > 0


def _join(listing: Listing, pairs: Pairs, survey: _Survey, reading: Reading) -> Join:
    if listing.directed is False:
        return np.add  # every weight is in `forward`
    name = reading.symmetrize
    repeated = survey.symmetric or (pairs.repeats_agree and not listing.directed)
    if name is None and repeated and not reading.directed:
        if listing.kind != "matrix":
            reading.count(survey.both, "merged {} pair(s) with one weight in both directions")
        return _greater
    if name or survey.both:
        reading.notes.append(f"a pair's weight is the {name or 'sum'} of its two directions")
    return _JOINS[name or "sum"]


def _selected(
    pairs: Pairs, join: Join, nodes: int, with_directions: bool, reading: Reading, seed: int
) -> list[np.ndarray]:
    """The keys and weights of the edges, and if asked their two directions. It spoils `pairs`."""

    def strength(weights: np.ndarray) -> np.ndarray:
        return np.abs(weights) if reading.absolute else weights

    def joined(block: Block) -> np.ndarray:
        return join(block.forward, block.backward)

    least, wanted = reading.threshold, None
    if reading.keep is not None:
        wanted = edges_to_keep(reading.keep, nodes)
        least = _least_kept([strength(w[w != 0]) for w in map(joined, pairs.blocks())], wanted)
    parts = []
    for block in pairs.blocks():
        weights = joined(block)
        kept = weights != 0
        if least is not None:
            kept &= strength(weights) >= least
        arrays = [block.keys, weights, *block[1:]][: 4 if with_directions else 2]
        parts.append(arrays if kept.all() else [_only(kept, array) for array in arrays])
    found = parts[0] if len(parts) == 1 else [np.concatenate(p) for p in zip(*parts, strict=True)]
    if wanted is None:
        return found
    surplus = len(found[0]) - wanted
    if surplus <= 0:
        reading.count(-surplus, "{} edge(s) fewer than `keep` asks for, as no more have a weight")
        return found
    tied = np.flatnonzero(strength(found[1]) == least)
    reading.notes.append(f"drew {len(tied) - surplus:,} of {len(tied):,} pairs tied at {least:.6g}")
    dropped = generator(seed, FILE_TIES).permutation(tied)[:surplus]
    return [np.delete(array, dropped) for array in found]


def _only(kept: np.ndarray, values: np.ndarray) -> np.ndarray:
    """`values[kept]`, in the values' own memory if it needs most of that."""
    count = _move_up(kept, values)
    return values[:count] if 2 * count > len(values) else values[:count].copy()


@kernel
def _move_up(kept: np.ndarray, values: np.ndarray) -> int:
    count = uint64(0)
    for k in range(len(values)):
        values[count] = values[k]
        count += uint64(kept[k])
    return count


def _least_kept(strengths: list[np.ndarray], wanted: int) -> float | None:
    values = np.concatenate(strengths)
    if not 0 < wanted < len(values):
        return None if wanted else np.inf
    values.partition(len(values) - wanted)
    return float(values[-wanted])


def _directed(upper: Rows, forward: np.ndarray, backward: np.ndarray) -> sp.csr_array:
    lengths = np.zeros(len(upper.start) - 1, np.uint32)
    _count_arcs(upper, forward, backward, lengths)
    start = row_starts(lengths)
    rows, weights = Rows(start, np.empty(start[-1], np.uint32)), np.empty(start[-1])
    _place_arcs(upper, forward, backward, start.copy(), rows.neighbour, weights)
    return matrix_of(rows, weights)


@kernel
def _count_arcs(
    upper: Rows, forward: np.ndarray, backward: np.ndarray, lengths: np.ndarray
) -> None:
    for u in range(len(lengths)):
        for k in entries(upper.start, u):
            lengths[u] += forward[k] != 0
            lengths[upper.neighbour[k]] += backward[k] != 0


@kernel
def _place_arcs(
    upper: Rows,
    forward: np.ndarray,
    backward: np.ndarray,
    cursor: np.ndarray,
    neighbour: np.ndarray,
    weights: np.ndarray,
) -> None:
    """A row gets its lower neighbours before its own turn, so it comes out sorted."""
    for u in range(uint64(len(cursor) - 1)):
        for k in entries(upper.start, u):
            v = uint64(upper.neighbour[k])
            for source, target, weight in ((u, v, forward[k]), (v, u, backward[k])):
                if weight != 0:
                    neighbour[cursor[source]], weights[cursor[source]] = target, weight
                    cursor[source] += 1


def _refuse_dense(listing: Listing, survey: _Survey) -> None:
    nodes = len(listing.labels)
    joined = survey.forward + survey.backward - survey.both
    density = 2 * joined / max(nodes * (nodes - 1), 1)
    is_dense = density > _DENSE if nodes >= 5 else listing.kind == "matrix" and density == 1
    if is_dense and joined > 1 and survey.least < survey.greatest:
        raise InputError(
            f"{density:.0%} of all pairs have a weight, from {survey.least:.3g} to "
            f"{survey.greatest:.3g}, as in a correlation matrix; set `threshold` to the least "
            "weight of an edge, or `keep` to the share of pairs to keep (`keep: 1` keeps them all)"
        )
