"""The main measures along the parameters that a sweep varies."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.basics.amounts import as_count
from spikeflow.figures.following import follow_on_pages
from spikeflow.figures.panel import CLUSTERING, DIAMETER, LARGEST_SHARE, PATH_LENGTH, measure

_MEASURES = (
    measure("kept_share", "share of synapses kept"),
    LARGEST_SHARE,
    measure("reachable_share", "share of pairs reachable"),
    PATH_LENGTH,
    DIAMETER,
    CLUSTERING,
    measure("mean_degree", "mean degree"),
    measure("moves", "transfers per neuron", of_run=True),
    measure("charged_share", "share of neurons charged", of_run=True),
)


def overview(runs: pd.DataFrame) -> Iterator[Figure]:
    """The pages, drawn one at a time."""
    table = runs.assign(
        kept_share=runs.flow_synapses / runs.synapses,
        largest_share=runs.largest_component / runs.neurons,
        mean_degree=2 * runs.flow_synapses / runs.neurons,
        moves=runs.transfers / runs.neurons,
        charged_share=runs.charged / runs.neurons,
    )
    notes = []
    if short := runs.enough_edges.eq(False).sum():
        graphs = as_count(short, "graph")
        notes.append(f"In {graphs} of the sweep, fewer synapses carried flow than keep asks for.")
    return follow_on_pages(table, runs, _MEASURES, notes)
