"""For analyses that measure dozens of graphs, where exact paths would outlast the simulation."""

from typing import Any

from spikeflow.measures.paths import PathLengths, path_lengths

EXACT_UP_TO = 20_000  # neurons
_PRECISION = 0.005


def affordable_paths(
    graph: Any, seed: int, threads: int | None, bound_diameter: bool = False
) -> PathLengths:
    """Exact on a small graph, and sampled on a large one."""
    precision = _PRECISION if graph.shape[0] > EXACT_UP_TO else None
    return path_lengths(
        graph, precision=precision, bound_diameter=bound_diameter, seed=seed, threads=threads
    )
