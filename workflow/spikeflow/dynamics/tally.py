"""Add up the units sent along each entry."""

import numpy as np

from spikeflow.dynamics.state import REVERSED
from spikeflow.dynamics.synapses import Synapses, mirror_entry
from spikeflow.kernel.jit import kernel


def tally(synapses: Synapses, sent: np.ndarray, flow: np.ndarray, transfers: int) -> np.ndarray:
    """The flow with logged transfers added. Its type widens once all `transfers` might not fit."""
    if transfers > np.iinfo(flow.dtype).max:
        flow = flow.astype(np.int64)
    _add(synapses, sent, flow)
    return flow


@kernel
def _add(synapses: Synapses, sent: np.ndarray, flow: np.ndarray) -> None:
    for entry in sent:
        flow[entry if entry < REVERSED else mirror_entry(synapses, entry - REVERSED)] += 1
