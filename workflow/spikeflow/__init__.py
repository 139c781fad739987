"""The spike-flow model of geometric neural networks. docs/python.md describes these functions."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0"

# Imported on first use, so that the Snakefile and the command line do not wait for numba.
_PUBLIC = {
    "network.generate": ("generate", "wire", "Network"),
    "dynamics.simulate": ("simulate", "Run"),
    "storage.checkpoint": ("Checkpoint",),
    "graph.flow": ("flow_graph",),
    "measures.paths": ("path_lengths", "PathLengths"),
    "measures.triangles": ("clustering", "triangles"),
    "storage.stored": ("load",),
    "user_files.read": ("read_network",),
    "user_files.graphml": ("write_graphml",),
    "analyses.small_world": ("small_world",),
    "analyses.directed": ("directed",),
    "analyses.evolution": ("evolution",),
    "analyses.degrees": ("degrees",),
    "analyses.power_law": ("fit_power_law",),
    "analyses.cores": ("cores", "core_numbers"),
    "analyses.assortativity": ("assortativity",),
    "analyses.spectrum": ("spectrum",),
    "analyses.resilience": ("resilience",),
    "measures.betweenness": ("betweenness",),
    "analyses.communities": ("communities",),
    "analyses.rich_club": ("rich_club",),
    "analyses.percolation": ("percolation",),
    "analyses.growth": ("fit_growth",),
    "fitting.energy": ("ks_energy",),
    "fitting.baselines": ("spatial_edges", "matching_edges"),
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'spikeflow' has no attribute {name!r}")
    return getattr(import_module(f"spikeflow.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
