"""Each analysis on one thread, beside igraph where it has the measure."""

from collections.abc import Callable
from typing import Any

import pandas as pd

import spikeflow as sf
from common import Options, as_igraph, in_turn, show, timed
from processes import workflow
from spikeflow.analyses.hubs import hubs
from spikeflow.analyses.louvain import best_partition
from spikeflow.basics.streams import COMMUNITY_ORDER
from spikeflow.graph.csr import rows_of
from spikeflow.kernel.random import stream_keys
from spikeflow.tables.hubs import over_replicates

type Call = Callable[[], Any]
_SLOW_FOR_IGRAPH = 5000  # neurons


def main(options: Options) -> None:
    """On two runs of the default sweep."""
    for calls in _work(_stored(2, options)).values():
        calls[0]()  # compiling is not timed
    rows: dict[str, dict[str, Any]] = {}
    for radius in (5, 12.5):
        for name, calls in _work(_stored(radius, options)).items():
            ours, *peer = (seconds for seconds, _ in in_turn(*calls))
            rows.setdefault(name, {"analysis": name}).update(
                {
                    f"R = {radius}, ms": 1e3 * ours,
                    f"× igraph at {radius}": peer[0] / ours if peer else "",
                }
            )
    show("Analyses", list(rows.values()))


def large_small_world(options: Options) -> None:
    """On the largest run of the default sweep."""
    _work(_stored(2, options))["small_world"][0]()
    stored = _stored(30, options)
    seconds = timed(sf.small_world, stored.graph, stored.network.weights, threads=1)
    show("small_world", [{"radius": 30, "neurons": stored.graph.shape[0], "seconds": seconds}])


def _stored(radius: float, options: Options) -> sf.Stored:
    workflow(options.work, "tables", radius=radius, alpha=-2.5, study=f"radius {radius}")
    results = options.work / "results"
    runs = pd.read_parquet(results / f"studies/radius {radius}/tables/runs.parquet")
    return sf.load(results / runs.folder[0])


def _work(stored: sf.Stored) -> dict[str, list[Call]]:
    """Ours, and igraph's for the part of the analysis that it has."""
    graph, run, weights = stored.graph, stored.run, stored.network.weights
    peer, flows, arrows = as_igraph(graph), sf.flow_graph(run), sf.flow_graph(run, directed=True)
    work: dict[str, list[Call]] = {
        "small_world": [lambda: sf.small_world(graph, weights, threads=1)],
        "directed": [lambda: sf.directed(arrows, threads=1)],
        "evolution": [lambda: sf.evolution(run, threads=1)],
        "degrees": [lambda: sf.degrees(graph, run, weights)],
        "cores": [lambda: sf.cores(graph), peer.coreness],
        "assortativity": [
            lambda: sf.assortativity(graph),
            lambda: (peer.assortativity_degree(), peer.knn()),
        ],
        "spectrum": [lambda: sf.spectrum(flows)],
        "resilience": [lambda: sf.resilience(graph, threads=1)],
        "communities": [lambda: sf.communities(graph, threads=1)],
        "communities, one search": [
            lambda: best_partition(rows_of(graph), stream_keys(1, COMMUNITY_ORDER), 1),
            lambda: peer.community_leiden("modularity"),
        ],
        "rich_club": [lambda: sf.rich_club(graph, threads=1)],
        "hubs": [lambda: over_replicates([hubs(run, stored.network)])],
        "percolation": [lambda: sf.percolation(run, threads=1)],
    }
    if graph.shape[0] < _SLOW_FOR_IGRAPH:
        work["directed"].append(as_igraph(arrows, directed=True).path_length_hist)
    return work
