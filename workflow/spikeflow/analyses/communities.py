"""Communities, their modularity, and each node's role in them (Guimerà and Amaral 2005)."""

from collections.abc import Sequence
from itertools import islice

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from spikeflow.analyses.louvain import best_partition
from spikeflow.basics.arrow import FLOAT, INT, TEXT, columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.basics.streams import COMMUNITY_ORDER
from spikeflow.graph.csr import Matrix, Rows, checked, matrix_of, rows_of
from spikeflow.graph.mirror import Mirror, mirror_of
from spikeflow.graph.rewiring import rewirings
from spikeflow.kernel.random import generator, stream_keys

# A large graph gets fewer starts and nulls. Its modularity also varies less between them.
_MOST_STARTS, _EDGES_OF_ALL_STARTS = 16, 1_000_000
_MOST_NULLS, _EDGES_OF_ALL_NULLS = 10, 2_000_000
_SEARCH, _REWIRING = range(2)  # within the stream

_OF_GRAPH = columns(
    modularity=FLOAT, communities=INT, isolated=INT, nulls=INT, null_modularity=FLOAT, null_sd=FLOAT
)
COLUMNS = columns(
    columns(node=INT, label=TEXT, community=INT, degree=INT),
    columns(participation=FLOAT, within_module_z=FLOAT),
    _OF_GRAPH,
)


def communities(
    graph: Matrix, labels: Sequence[str] | None = None, *, seed: int = 1, threads: int | None = None
) -> pa.Table:
    """Divide a graph into groups with many edges inside them, by the Louvain method.

    Its modularity is set beside that of graphs with the same degrees, which are searched just as
    hard. An isolated node is a community by itself.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        labels: A name for each node, to copy into the table.

    Returns:
        An Arrow table with a row for each node. Its columns are under `communities` in
        docs/columns.md.
    """
    rows = rows_of(checked(graph, "graph", threads=threads))
    degree, edges = np.diff(rows.start).astype(np.int64), len(rows.neighbour) // 2
    nodes = len(degree)
    if labels is not None and len(labels) != nodes:
        raise InputError(f"labels: there are {len(labels):,}, but the graph has {nodes:,} nodes")
    starts = np.clip(_EDGES_OF_ALL_STARTS // max(edges, 1), 1, _MOST_STARTS)
    keys = stream_keys(seed, COMMUNITY_ORDER, _SEARCH, count=starts)
    found = best_partition(rows, keys, threads)
    by_size = np.argsort(-np.bincount(found.community), kind="stable")
    community = np.argsort(by_size)[found.community]
    null = _null_modularities(rows, keys, seed, threads)
    of_graph = {
        "modularity": found.modularity,
        "communities": len(by_size),
        "isolated": np.sum(degree == 0),
        "nulls": len(null),
        "null_modularity": np.mean(null) if null else np.nan,
        "null_sd": np.std(null, ddof=1) if len(null) > 1 else np.nan,
    }
    data = {
        "node": np.arange(nodes),
        "label": [None] * nodes if labels is None else list(labels),
        "community": community,
        "degree": degree,
    }
    data |= {name: np.full(nodes, value) for name, value in of_graph.items()}
    return table_of(COLUMNS, data | _roles(rows, community, degree))


def _null_modularities(rows: Rows, keys: np.ndarray, seed: int, threads: int | None) -> list[float]:
    if not (edges := len(rows.neighbour) // 2):
        return []
    chain = rewirings(mirror_of(rows, threads).upper, generator(seed, COMMUNITY_ORDER, _REWIRING))
    nulls = islice(chain, np.clip(_EDGES_OF_ALL_NULLS // edges, 1, _MOST_NULLS))
    return [best_partition(Mirror(null, threads).rows(), keys, threads)[1] for null in nulls]


def _roles(rows: Rows, community: np.ndarray, degree: np.ndarray) -> dict[str, np.ndarray]:
    """Participation is missing for an isolated node, and z where a community's nodes all have as
    many edges within it."""
    nodes = np.arange(len(degree))
    member = sp.csr_array((np.ones_like(nodes), (nodes, community)), shape=(len(nodes),) * 2)
    links = matrix_of(rows) @ member  # from each node to each community
    within, size = links.multiply(member).sum(axis=1), np.bincount(community)
    excess = within - (np.bincount(community, within) / size)[community]
    sd = np.sqrt(np.bincount(community, excess**2) / size)
    with np.errstate(invalid="ignore"):
        return {
            "participation": 1 - links.multiply(links).sum(axis=1) / degree**2,
            "within_module_z": excess / sd[community],
        }
