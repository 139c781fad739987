"""The one name that each column has in tables for people.

A network has synapses and a neuron density. A graph has edges and an edge density.
"""

from spikeflow.basics.parameters import AXES

_HEADINGS = {
    axis.name: f"{axis.name.replace('_', ' ')} {axis.symbol}" for axis in AXES if axis.symbol
} | {
    "alpha": "exponent α",
    "beta": "inverse temperature β",
    "law": "wiring law",
    "density": "neuron density ρ",
    "charge": "initial charge",
    "charge_sd": "initial charge sd",
    "keep": "share of pairs kept",
    "synapses": "network synapses",
    "flow_synapses": "graph edges",
    "edges": "graph edges",
    "transfers": "units moved",
    "energy": "final energy",
    "reachable_share": "share of pairs reachable",
    "clustering_closed": "closed clustering",
}
# The paper's "synapses" are the edges of the spike-flow graph.
TABLE1_HEADINGS = {
    "paper_neurons": "neurons (paper)",
    "paper_synapses": "graph edges (paper)",
    "synapses": "graph edges",
    "paper_edge_density": "edge density (paper)",
    "paper_clustering": "clustering (paper)",
}


def heading(column: str) -> str:
    """What to call a column or a measure."""
    return _HEADINGS.get(column, column.replace("_", " "))
