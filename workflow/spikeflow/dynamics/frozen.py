"""A state is frozen if no move lowers the energy, and an iteration's chance of being accepted is
below 1%. By the first alone, a hot chain or one on a plateau would be frozen while it moves."""

import math
from typing import Any

import numpy as np
from numba import int64

from spikeflow.basics.model import FROZEN_BELOW
from spikeflow.basics.parameters import checked_values
from spikeflow.dynamics.charge import initial_charge
from spikeflow.dynamics.energy import energy_change, from_last_mover
from spikeflow.dynamics.fixed_point import to_fixed_point
from spikeflow.dynamics.plan import Plan
from spikeflow.dynamics.start import first_state, heat_of
from spikeflow.dynamics.state import State, nobody
from spikeflow.dynamics.synapses import Synapses, degree, row
from spikeflow.graph.csr import checked
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.memory import Arena

# Chances are whole numbers, so that their sum does not depend on where the search for moves begins.
_MOST_ALLOWED = 2**24
_CERTAIN = round(_MOST_ALLOWED / FROZEN_BELOW)


def is_frozen(weights: Any, charge: Any, beta: float, *, threads: int | None = None) -> bool:
    """The engine's own verdict on these charges, for a symmetric matrix of weights."""
    (beta,) = checked_values(beta=beta)
    weights = checked(weights, "weights", weighted=True, threads=threads)
    charge = initial_charge(charge, charge_sd=0, neurons=weights.shape[0], seed=0)
    fixed, arena = to_fixed_point(weights, int(charge.sum())), Arena()
    no_plan = Plan(fixed, near_groups=0, slots=0, most_ticks=0, arena=arena, table=np.empty(0))
    state = first_state(fixed, charge, heat_of(fixed, beta), no_plan.lists, 0, arena, threads)
    return has_frozen(fixed.synapses, state)


@kernel
def has_frozen(synapses: Synapses, state: State) -> bool:
    """Go through the moves until one is downhill, or until their chances add up to too much."""
    clock, room = state.clock[0], _MOST_ALLOWED * _pairs_to_draw(synapses, state)
    for neurons in from_last_mover(state):
        for u in neurons:
            if state.charge[u]:
                for k in row(synapses, u):
                    change = energy_change(state, u, synapses.neighbour[k], synapses.weight[k])
                    if change <= clock.reach:
                        room -= _chance(change, clock.temperature)
                        if change < 0 or room <= 0:
                            clock.mover = u
                            return False
    return True


@step
def _pairs_to_draw(synapses: Synapses, state: State) -> int:
    pairs = 0
    for u in range(nobody(state)):
        pairs += (state.charge[u] > 0) * degree(synapses, u)
    return pairs


@step
def _chance(change: int, temperature: float) -> int:
    """Metropolis' rule: min(1, exp(-β ΔE))."""
    return _CERTAIN if change <= 0 else int64(_CERTAIN * math.exp(-change / temperature))
