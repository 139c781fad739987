"""Refuse a network on which the dynamics would do nothing."""

import math

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_ITERATIONS
from spikeflow.basics.model import FROZEN_BELOW
from spikeflow.graph.csr import sources_of
from spikeflow.network.result import Network

_NEVER = 1e-6  # a chance, over a whole run


def require_motion(
    network: Network,
    *,
    beta: float,
    charge: int,
    charge_sd: float,
    iterations: int | str = MAX_ITERATIONS,
) -> None:
    """Raise if no unit of charge would move from this start, within these iterations.

    From equal charges, a move from u to v changes the energy by the sum of all weights at u plus
    the sum of all weights at v. Unequal charges are taken to move.
    """
    weights, neurons = network.upper_weights, len(network.upper.start) - 1
    if not len(weights):
        raise InputError(
            "nothing can move: the network has no synapses; lower `threshold`, or raise `keep` "
            "or `scale`"
        )
    if charge_sd and neurons * math.erfc(0.5 / charge_sd / math.sqrt(2)) >= _NEVER:
        return  # a draw may round to another charge
    if charge == 0:
        raise InputError("nothing can move: no neuron has any charge; raise `charge`")
    u, v = sources_of(network.upper.start), network.upper.neighbour
    strength = np.bincount(u, weights, neurons) + np.bincount(v, weights, neurons)
    cost = strength[u] + strength[v]
    if beta == 0 or iterations == 0 or cost.min() < 0:
        return
    with np.errstate(over="ignore"):
        chance = ((cost == 0).sum() + np.exp(-beta * cost[cost > 0]).sum()) / len(cost)
    if chance >= (FROZEN_BELOW if iterations == "frozen" else _NEVER / int(iterations)):
        return
    cause = "all weights are positive" if weights.min() > 0 else "positive weights prevail"
    raise InputError(
        f"nothing can move: {cause}, so from equal charges no move lowers the energy, and at "
        f"beta {beta:g} an iteration is accepted with a chance of {chance:.1g}. In place of "
        "`weights: given`, set `weights: drawn` (the model's weights on these synapses) or "
        "`weights: signed` (these sizes with random signs); or lower `beta`, or set `charge_sd`"
    )
