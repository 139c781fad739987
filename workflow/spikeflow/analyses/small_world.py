"""Clustering and path length against three kinds of random graph."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.analyses.many_graphs import affordable_paths
from spikeflow.basics.arrow import BOOL, FLOAT, INT, TEXT, columns, table_of
from spikeflow.basics.streams import NULL_GRAPHS
from spikeflow.graph.csr import Matrix, Rows, checked, matrix_of, rows_of
from spikeflow.graph.mirror import Mirror, mirror_of
from spikeflow.graph.random_graphs import thinned, uniform_graph
from spikeflow.graph.rewiring import rewirings
from spikeflow.kernel.random import generator
from spikeflow.measures.triangles import triangles
from spikeflow.network.result import Network

_MEASURES = ("clustering", "average_path_length", "efficiency", "reachable_share")
# Each ratio is a product of (observed / null) for these measures, to these powers.
_RATIOS = {
    "clustering_ratio": {"clustering": 1},
    "path_ratio": {"average_path_length": 1},
    "efficiency_ratio": {"efficiency": 1},
    "sigma": {"clustering": 1, "average_path_length": -1},
    "sigma_efficiency": {"clustering": 1, "efficiency": 1},
}
_SAME_REACH = 0.1

COLUMNS = columns(
    columns(graph=TEXT, samples=INT, paths_exact=BOOL),
    **{f"{name}{suffix}": FLOAT for name in (*_MEASURES, *_RATIOS) for suffix in ("", "_sd")},
)


def measure(graph: Any, network: Network | None = None, *, seed: int, threads: int) -> pa.Table:
    """For the workflow."""
    return small_world(graph, network.weights if network else None, seed=seed, threads=threads)


def small_world(
    graph: Matrix,
    structure: Matrix | None = None,
    *,
    samples: int = 5,
    seed: int = 1,
    threads: int | None = None,
) -> pa.Table:
    """Compare a graph's clustering and path length with those of random graphs, its nulls.

    The nulls are `random`, with as many edges, `rewired`, with the same degrees, and `thinned`, a
    random part of `structure`. An average over reachable pairs can be compared only if about as
    many pairs are reachable, so `path_ratio` and `sigma` are missing where those shares differ by
    over a tenth. The ratios of efficiency count every pair, and need no such condition.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        structure: The network's weights. Without them there is no `thinned` null.
        samples: How many graphs to draw of each null.

    Returns:
        An Arrow table with a row for the graph and one for each null. Its columns are under
        `small_world` in docs/columns.md.
    """
    if samples < 1:
        raise ValueError(f"samples: {samples} is not allowed; use a whole number from 1")
    upper = mirror_of(rows_of(checked(graph, "graph", threads=threads)), threads).upper
    nodes, edges, rng = len(upper.start) - 1, len(upper.neighbour), generator(seed, NULL_GRAPHS)
    nulls: dict[str, Callable[[], Rows]] = {
        "random": lambda: uniform_graph(nodes, edges, rng),
        "rewired": rewirings(upper, rng).__next__,
    }
    if structure is not None:
        whole = mirror_of(rows_of(checked(structure, "structure", weighted=True)), threads).upper
        if len(whole.start) - 1 != nodes or len(whole.neighbour) < edges:
            raise ValueError(
                "structure must have the graph's neurons, and at least as many synapses"
            )
        nulls["thinned"] = lambda: thinned(whole, edges, rng)

    def measure(rows: Rows) -> dict[str, Any]:
        matrix = matrix_of(Mirror(rows, threads).rows())
        paths = affordable_paths(matrix, int(rng.integers(2**63)), threads)
        clustering = triangles(matrix, threads=threads).mean_clustering()
        values = (clustering, paths.average, paths.efficiency, paths.reachable_share)
        return dict(zip(_MEASURES, np.array(values, float), strict=True)) | {
            "paths_exact": paths.exact
        }

    observed = measure(upper)
    rows = [{"graph": "observed", "samples": 1} | observed]
    for name, draw in nulls.items():
        rows.append({"graph": name} | _compare(observed, [measure(draw()) for _ in range(samples)]))
    return table_of(COLUMNS, rows)


def _compare(observed: dict[str, Any], nulls: list[dict[str, Any]]) -> dict[str, Any]:
    """Ratios are to the null's mean. Their spread is the null's, carried over to first order."""

    def sd(values: np.ndarray) -> float:
        return float(values.std(ddof=1)) if len(values) > 1 else np.nan

    null = {name: np.array([each[name] for each in nulls]) for name in _MEASURES}
    row: dict[str, Any] = {"samples": len(nulls)}
    row["paths_exact"] = all(each["paths_exact"] for each in (observed, *nulls))
    for name, values in null.items():
        row |= {name: values.mean(), f"{name}_sd": sd(values)}
    same_reach = np.isclose(row["reachable_share"], observed["reachable_share"], _SAME_REACH, 0)
    for ratio, powers in _RATIOS.items():
        if all(row[name] > 0 for name in powers) and (
            same_reach or "average_path_length" not in powers
        ):
            row[ratio] = np.prod(
                [(observed[name] / row[name]) ** power for name, power in powers.items()]
            )
            relative = np.sum(
                [power * null[name] / row[name] for name, power in powers.items()], axis=0
            )
            row[f"{ratio}_sd"] = row[ratio] * sd(relative)
    return row
