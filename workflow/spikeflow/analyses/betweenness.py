"""Each node's betweenness: exact, or estimated from a sample of sources (Brandes and Pich 2007)."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, columns, table_of
from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.basics.streams import BETWEENNESS_SOURCES
from spikeflow.graph.csr import Rows, checked, rows_of
from spikeflow.kernel.floats import WIDTH
from spikeflow.kernel.random import generator
from spikeflow.kernel.threads import parallel_map
from spikeflow.measures.betweenness import dependencies
from spikeflow.measures.components import find_components, is_sparse

COLUMNS = columns(
    node=INT,
    label=TEXT,
    degree=INT,
    betweenness=FLOAT,
    betweenness_se=FLOAT,  # the standard error of an estimate; 0 if exact
    betweenness_share=FLOAT,  # of the pairs of other nodes
    exact=BOOL,
    sources=INT,  # searched from, among the nodes that have an edge
)

# Work is counted, since a clock would not give the same sample twice. A search does one unit for
# each entry of its component, and more for each node. The budget is about a minute on one core.
_BUDGET, _WORK_PER_NODE = 2**35, 12
# Sampled sources are far apart. Where paths are long, they then share few visits and cost more.
_SCATTERED_COST = 8
_GROUPS = 16  # of sources. The spread of their estimates gives the standard error.


def measure(
    graph: Any,
    labels: Sequence[str] | None = None,
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
    precision: float | None = None,
) -> pa.Table:
    """A row for each node.

    It is estimated if the exact value would take over about a minute, or, with `precision`, if
    searching from about 1 / precision sources is faster. Either way the table gives the error.
    """
    (seed,) = checked_values(seed=seed)
    if precision is not None:
        (precision,) = checked_values(path_precision=precision)
    rows = rows_of(checked(graph, "graph", threads=threads))
    degree = np.diff(rows.start).astype(np.int64)
    nodes, components = len(degree), find_components(rows, patch=WIDTH)
    sources = components.order[degree[components.order] > 0]
    work = np.bincount(components.label, degree + _WORK_PER_NODE)[components.label[sources]].sum()
    size = _sample_size(len(sources), work, _SCATTERED_COST if is_sparse(rows) else 1, precision)
    if size < len(sources):
        values, error = _estimate(rows, sources, size, seed, threads)
    else:
        values, error = dependencies(rows, sources, threads) / 2, np.zeros(nodes)
    pairs = (nodes - 1) * (nodes - 2) / 2 or math.nan
    data = {
        "node": np.arange(nodes),
        "label": [None] * nodes if labels is None else list(labels),
        "degree": degree,
        "betweenness": values,
        "betweenness_se": error,
        "betweenness_share": values / pairs,
        "exact": np.full(nodes, size == len(sources)),
        "sources": np.full(nodes, size),
    }
    return table_of(COLUMNS, data)


def _sample_size(sources: int, work: float, cost: int, precision: float | None) -> int:
    """All the sources, or whole searches for each group.

    `work` is that of searching from all. A sampled source takes `cost` times its share of that.
    """
    wanted = float(sources) if precision is None else min(sources, 1 / precision)
    if work > _BUDGET:
        wanted = min(wanted, sources * _BUDGET / (cost * work))
    unit = _GROUPS * WIDTH
    size = unit * max(math.ceil(wanted / unit), 1)
    return size if cost * size < sources else sources


def _estimate(
    rows: Rows, sources: np.ndarray, size: int, seed: int, threads: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """An unbiased estimate for each node, and its standard error."""
    chosen = generator(seed, BETWEENNESS_SOURCES).choice(len(sources), size, replace=False)
    groups = np.sort(chosen.reshape(_GROUPS, -1))  # which keeps close sources together
    estimates = np.array(
        parallel_map(lambda group: dependencies(rows, sources[group], 1), groups, threads)
    )
    estimates *= len(sources) / groups.shape[1] / 2
    unsampled = 1 - size / len(sources)
    return estimates.mean(axis=0), estimates.std(axis=0, ddof=1) * math.sqrt(unsampled / _GROUPS)
