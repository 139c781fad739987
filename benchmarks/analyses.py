"""Time each analysis on stored runs, beside igraph: `python benchmarks/analyses.py FOLDER ...`.

Each FOLDER is results/ followed by a folder from the runs table. Everything uses one thread.
"""

import sys
from collections.abc import Callable
from typing import Any

import spikeflow as sf
from common import as_igraph, show, show_machine, timed
from spikeflow.analyses.communities import communities
from spikeflow.analyses.hubs import hubs
from spikeflow.analyses.louvain import best_partition
from spikeflow.analyses.rich_club import rich_club
from spikeflow.basics.streams import COMMUNITY_ORDER
from spikeflow.graph.csr import rows_of
from spikeflow.kernel.random import stream_keys
from spikeflow.tables.hubs import over_replicates

_SLOW_FOR_IGRAPH = 20_000  # neurons


def seconds(folder: str) -> dict[str, tuple[float, float | None]]:
    """Ours, and igraph's for the part of the analysis that it has."""
    stored = sf.load(folder)
    graph, run, weights = stored.graph, stored.run, stored.network.weights
    peer, flows, arrows = as_igraph(graph), sf.flow_graph(run), sf.flow_graph(run, directed=True)
    work: dict[str, tuple[Callable[[], Any], Callable[[], Any] | None]] = {
        "small_world": (lambda: sf.small_world(graph, weights, threads=1), None),
        "directed": (lambda: sf.directed(arrows, threads=1), None),
        "evolution": (lambda: sf.evolution(run, threads=1), None),
        "degrees": (lambda: sf.degrees(graph, run, weights), None),
        "cores": (lambda: sf.cores(graph), peer.coreness),
        "assortativity": (
            lambda: sf.assortativity(graph),
            lambda: (peer.assortativity_degree(), peer.knn()),
        ),
        "spectrum": (lambda: sf.spectrum(flows), None),
        "resilience": (lambda: sf.resilience(graph, threads=1), None),
        "communities": (lambda: communities(graph, threads=1), None),
        "communities, one search": (
            lambda: best_partition(rows_of(graph), stream_keys(1, COMMUNITY_ORDER), 1),
            lambda: peer.community_leiden("modularity"),
        ),
        "rich_club": (lambda: rich_club(graph, threads=1), None),
        "hubs": (lambda: over_replicates([hubs(run, stored.network)]), None),
    }
    if graph.shape[0] < _SLOW_FOR_IGRAPH:
        work["directed"] = (work["directed"][0], as_igraph(arrows, directed=True).path_length_hist)
    return {
        name: (timed(ours)[0], timed(other)[0] if other else None)
        for name, (ours, other) in work.items()
    }


if __name__ == "__main__":
    small = sf.generate(2).weights
    sf.evolution(sf.simulate(small))  # compiling is not timed
    sf.small_world(small, small)
    sf.cores(small)
    communities(small)
    sf.fit_power_law(range(100))
    show_machine()
    rows: dict[str, dict[str, Any]] = {}
    for folder in sys.argv[1:]:
        neurons = len(sf.load(folder).run.charge)
        for name, (ours, other) in seconds(folder).items():
            rows.setdefault(name, {"analysis": name}).update(
                {f"N = {neurons:,}": ours, f"igraph, {neurons:,}": other}
            )
    show("Seconds", list(rows.values()))
