"""Whether nodes of high degree are joined to each other more than their degrees imply (Colizza et
al. 2006)."""

from itertools import islice

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import FLOAT, INT, columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.basics.streams import RICH_CLUB_NULLS
from spikeflow.graph.csr import Matrix, Rows, checked, rows_of
from spikeflow.graph.mirror import mirror_of
from spikeflow.graph.rewiring import rewirings
from spikeflow.kernel.random import generator
from spikeflow.kernel.threads import parallel_map

_LEAST_NULLS, _MOST_NULLS, _EDGES_OF_ALL_NULLS = 3, 1000, 20_000_000
# Chains run side by side. Each costs memory, and the rounds in which it forgets the graph.
_MOST_CHAINS, _LEAST_PER_CHAIN = 8, 10
_OUTSIDE = 0.025  # of the nulls, at each end of their range

COLUMNS = columns(
    columns(k=INT, nodes=INT, edges=INT, phi=FLOAT),
    columns(nulls=INT, null_phi=FLOAT, null_sd=FLOAT, null_low=FLOAT, null_high=FLOAT),
    normalised=FLOAT,
    p=FLOAT,
)


def rich_club(
    graph: Matrix, *, nulls: int | None = None, seed: int = 1, threads: int | None = None
) -> pa.Table:
    """Whether nodes of high degree are joined to each other more than their degrees imply.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        nulls: How many graphs with the same degrees to compare with. By default, larger graphs get
            fewer.

    Returns:
        An Arrow table with a row for each k that the degrees of two nodes exceed. Its columns are
        under `rich_club` in docs/columns.md.
    """
    if nulls is not None and not (isinstance(nulls, int | np.integer) and nulls >= 1):
        raise InputError(f"nulls: {nulls!r} is not allowed; use a whole number from 1")
    rows = rows_of(checked(graph, "graph", threads=threads))
    if not len(rows.neighbour):  # one row, lest the graph vanish from a gathered table
        return table_of(COLUMNS, [{"k": 0, "nodes": 0, "edges": 0, "nulls": 0}])
    upper, degree = mirror_of(rows, threads).upper, np.diff(rows.start)
    nodes = _above_each(degree, levels=int(np.sort(degree)[-2]))
    if nulls is None:
        nulls = int(np.clip(_EDGES_OF_ALL_NULLS // len(upper.neighbour), _LEAST_NULLS, _MOST_NULLS))
    chains = int(np.clip(nulls // _LEAST_PER_CHAIN, 1, _MOST_CHAINS))

    def club_edges(each: Rows) -> np.ndarray:
        poorer_end = np.minimum(np.repeat(degree, np.diff(each.start)), degree[each.neighbour])
        return _above_each(poorer_end, len(nodes))

    def sample(chain: int) -> list[np.ndarray]:
        graphs = rewirings(upper, generator(seed, RICH_CLUB_NULLS, chain))
        return [club_edges(null) for null in islice(graphs, len(range(chain, nulls, chains)))]

    edges, pairs = club_edges(upper), nodes * (nodes - 1) // 2
    null = np.concatenate(parallel_map(sample, range(chains), threads))
    mean, missing = null.mean(axis=0), np.full(len(nodes), np.nan)
    data = {
        "k": np.arange(len(nodes)),
        "nodes": nodes,
        "edges": edges,
        "phi": edges / pairs,
        "nulls": np.full(len(nodes), nulls),
        "null_phi": mean / pairs,
        "null_sd": null.std(axis=0, ddof=1) / pairs if nulls > 1 else missing,
        "null_low": np.quantile(null, _OUTSIDE, axis=0, method="lower") / pairs,
        "null_high": np.quantile(null, 1 - _OUTSIDE, axis=0, method="higher") / pairs,
        "normalised": edges / np.where(mean > 0, mean, np.nan),
        "p": (1 + np.sum(null >= edges, axis=0)) / (1 + nulls),  # the graph counts as one of them
    }
    return table_of(COLUMNS, data)


def _above_each(values: np.ndarray, levels: int) -> np.ndarray:
    """How many of the values exceed 0, 1, ..., `levels` - 1."""
    return len(values) - np.bincount(values, minlength=levels)[:levels].cumsum()
