"""Measures as the columns of a table."""

from typing import Any


def path_columns(paths: Any) -> dict[str, Any]:
    """From a `PathLengths`."""
    row = {
        "components": paths.components,
        "largest_component": paths.largest_component,
        "reachable_share": paths.reachable_share,
        "paths_exact": paths.exact,
        "path_sources": paths.sources,
        "average_path_length": paths.average,
        "diameter": paths.diameter,
    }
    for names, pair in (
        (("average_path_length_low", "average_path_length_high"), paths.average_interval),
        (("diameter_lower", "diameter_upper"), paths.diameter_bounds),
        (("diameter_source", "diameter_target"), paths.diameter_pair),
    ):
        row |= dict(zip(names, pair or (None, None), strict=True))
    return row


def clustering_columns(triangles: Any) -> dict[str, Any]:
    """From a `Triangles`."""
    return {
        "clustering": triangles.mean_clustering(),
        "clustering_closed": triangles.mean_clustering(closed=True),
        "triangles": int(triangles.count.sum()) // 3,
    }


def edge_density(neurons: int, edges: int) -> float | None:
    """The share of pairs that are joined, which the paper's Table 1 calls the average degree."""
    return 2 * edges / (neurons * (neurons - 1)) if neurons > 1 else None
