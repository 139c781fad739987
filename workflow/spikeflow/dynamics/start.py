"""Set up the engine's state for given charges."""

import numpy as np

from spikeflow.dynamics.energy import compute_fields
from spikeflow.dynamics.fixed_point import FixedPoint
from spikeflow.dynamics.plan import Heat, Lists
from spikeflow.dynamics.state import CLOCK, DOWN, NOBODYS_CHARGE, QUEUE, State, sieve_type
from spikeflow.kernel.memory import Arena
from spikeflow.kernel.random import LARGEST_EXPONENTIAL
from spikeflow.kernel.threads import map_rows
from spikeflow.kernel.vectors import WIDTH


def heat_of(fixed: FixedPoint, beta: float) -> Heat:
    """β in the units of these weights."""
    temperature = 1 / max(beta * fixed.unit, 1e-300)
    return Heat(temperature, int(min(LARGEST_EXPONENTIAL * temperature, fixed.never // 2)))


def first_state(
    fixed: FixedPoint,
    charge: np.ndarray,
    heat: Heat,
    lists: Lists,
    slots: int,
    arena: Arena,
    threads: int | None,
) -> State:
    """The state in which each row of the matrix has this charge. Only invariant 1 holds yet."""
    neurons, integer = len(charge), fixed.synapses.weight.dtype
    state = State(
        charge=arena.zeros(neurons + 1, integer),
        field=arena.zeros((2, neurons + 1), integer),
        floor=arena.zeros((2, neurons + 1), integer),
        spare=arena.zeros(neurons, integer),
        **lists._asdict(),
        queue=arena.zeros(QUEUE, np.uint32),
        sieve=arena.zeros(2, sieve_type(integer)),
        broken=arena.zeros(4 * neurons, np.uint32),  # a step changes under 2 N fields
        scratch=arena.zeros(neurons + WIDTH, np.uint32),
        next_in_chain=arena.zeros(slots, np.int32),
        clock=np.zeros(1, CLOCK),
    )
    state.charge[fixed.number] = charge
    state.charge[neurons], state.field[DOWN, neurons] = NOBODYS_CHARGE, fixed.never
    state.floor[:] = fixed.never
    clock = state.clock[0]
    clock["never"], clock["temperature"], clock["reach"] = fixed.never, heat.temperature, heat.reach
    map_rows(compute_fields, fixed.start, fixed.number, fixed.synapses, state, threads=threads)
    return state
