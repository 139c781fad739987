"""One run of each model, as a function that cuts it to a number of edges."""

import numpy as np

from spikeflow.basics.streams import FIT_THINNING
from spikeflow.fitting.baselines import Edges
from spikeflow.fitting.search import Sample
from spikeflow.graph.threshold import greatest_flows
from spikeflow.kernel.random import generator


def by_flow(synapses: Edges, flow: np.ndarray, seed: int) -> Sample:
    """The synapses of greatest flow, as `keep` chooses them."""

    def cut(edges: int) -> Edges:
        kept = greatest_flows(flow, edges, seed)
        return synapses[0][kept], synapses[1][kept]

    return cut


def at_random(synapses: Edges, seed: int) -> Sample:
    """A uniform choice of the synapses."""
    order = generator(seed, FIT_THINNING).permutation(len(synapses[0]))
    return in_order((synapses[0][order], synapses[1][order]))


def in_order(drawn: Edges) -> Sample:
    """The edges that were drawn first."""
    return lambda edges: (drawn[0][:edges], drawn[1][:edges])
