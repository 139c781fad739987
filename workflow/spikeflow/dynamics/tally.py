"""Add up the units sent along each entry."""

from functools import cache

import numpy as np

from spikeflow.dynamics.state import REVERSED
from spikeflow.dynamics.synapses import Synapses, mirror_entry
from spikeflow.kernel.jit import kernel


def tally(synapses: Synapses, sent: np.ndarray, flow: np.ndarray, transfers: int) -> np.ndarray:
    """The flow with logged transfers added. Its type widens once all `transfers` might not fit."""
    if transfers > _most_in(flow.dtype):
        flow = flow.astype(np.int64)
    _add(synapses, sent, flow)
    return flow


@cache
def _most_in(integer: np.dtype) -> int:
    return int(np.iinfo(integer).max)


@kernel
def _add(synapses: Synapses, sent: np.ndarray, flow: np.ndarray) -> None:
    for entry in sent:
        flow[entry if entry < REVERSED else mirror_entry(synapses, entry - REVERSED)] += 1
