"""Run the dynamics to its end."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from spikeflow.dynamics.checkpoint import Checkpoint
from spikeflow.dynamics.engine import Engine
from spikeflow.dynamics.fixed_point import FixedPoint, to_fixed_point
from spikeflow.dynamics.state import total_energy
from spikeflow.graph.csr import Rows, checked, matrix_of
from spikeflow.kernel.progress import Progress
from spikeflow.kernel.random import generator
from spikeflow.kernel.threads import Team
from spikeflow.sweep.limits import MAX_ITERATIONS_PER_CHARGE, MAX_TOTAL_CHARGE
from spikeflow.sweep.parameters import DEFAULT, checked_values


@dataclass(frozen=True)
class Run:
    """The state of a simulation at its end, or at a snapshot."""

    charge: np.ndarray
    flow: sp.csr_array  # units sent from row to column; an unused synapse is a stored 0
    iterations: int
    transfers: int
    energy: float
    stop_reason: str  # frozen, iterations (the number asked for), limit (not frozen yet) or snapshot


def simulate(
    weights: Any,
    *,
    beta: float = DEFAULT["beta"],
    charge: Any = DEFAULT["charge"],
    charge_sd: float = DEFAULT["charge_sd"],
    iterations: int | str = DEFAULT["iterations"],
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
    snapshots: Iterable[int] = (),
    on_snapshot: Callable[[Run], None] | None = None,
    checkpoint: Checkpoint | None = None,
    progress: bool = False,
) -> Run:
    """Run the chain on a symmetric matrix of weights. `charge` is a number or one per neuron.

    `on_snapshot` is called after exactly each of `snapshots` iterations, if the run gets there.
    The result does not depend on threads, snapshots or a checkpoint.
    """
    beta, charge_sd, iterations, seed = checked_values(
        beta=beta, charge_sd=charge_sd, iterations=iterations, seed=seed
    )
    weights = checked(weights, "weights", weighted=True, threads=threads)
    initial = initial_charge(charge, charge_sd, weights.shape[0], seed)
    fixed = to_fixed_point(weights, int(initial.sum()))
    del weights  # the largest array; a caller that keeps no reference gets its memory back
    stops = sorted({checked_values(iterations=int(stop))[0] for stop in snapshots})
    checkpoint = checkpoint or Checkpoint(None)
    saved = checkpoint.load(*fixed.synapses, initial, fixed.unit, beta, iterations, seed)
    with Team(threads) as team, Progress("simulate", "iterations", show=progress) as bar:
        engine = Engine(fixed, initial, beta, seed, team, saved)

        def between_epochs() -> None:
            checkpoint.save_if_due(engine.save)
            bar.show(engine.iterations, None if iterations == "frozen" else int(iterations))

        return run_to_end(engine, iterations, stops, on_snapshot, between_epochs)


def run_to_end(
    engine: Engine,
    iterations: int | str,
    snapshots: Iterable[int] = (),
    on_snapshot: Callable[[Run], None] | None = None,
    between_epochs: Callable[[], None] = lambda: None,
) -> Run:
    """Apply the model's rule for ending a run."""
    charge, fixed = engine.state.charge, engine.fixed
    until_frozen = iterations == "frozen"
    end = MAX_ITERATIONS_PER_CHARGE * int(charge.sum()) if until_frozen else int(iterations)
    no_pair_to_draw = not charge[np.diff(fixed.synapses.start) > 0].any()
    if no_pair_to_draw or (until_frozen and engine.is_frozen()):
        return _result(engine, fixed, engine.iterations, "frozen")
    stops = [stop for stop in snapshots if engine.iterations <= stop < end]
    for stop in [*stops, end]:
        while engine.advance(stop):
            if until_frozen and engine.is_frozen():
                return _result(engine, fixed, engine.iterations, "frozen")
            if engine.is_stuck():
                break
            between_epochs()
        if stop < end and on_snapshot:
            on_snapshot(_result(engine, fixed, stop, "snapshot"))
    if not until_frozen:
        return _result(engine, fixed, end, "iterations")
    return _result(engine, fixed, end, "frozen" if engine.is_frozen() else "limit")


def initial_charge(charge: Any, charge_sd: float, neurons: int, seed: int) -> np.ndarray:
    """Each neuron's charge at the start."""
    if np.ndim(charge) == 0:
        charges = np.full(neurons, checked_values(charge=charge)[0], float)
    else:
        charges = np.asarray(charge, float)
        if charges.shape != (neurons,):
            raise ValueError(f"charge must have one value per neuron ({neurons}), not {charges.shape}")
        for odd in charges[~(charges >= 0) | (charges != np.floor(charges))][:1]:
            raise ValueError(f"charge: {odd:g} is not allowed; use whole numbers from 0")
    if charge_sd:
        charges = np.rint(np.abs(generator(seed, 3).normal(charges, charge_sd)))
    if charges.sum() > MAX_TOTAL_CHARGE:
        raise ValueError(f"charge adds up to {charges.sum():g}; the limit is {MAX_TOTAL_CHARGE:g}")
    return charges.astype(np.int64)


def _result(engine: Engine, fixed: FixedPoint, iterations: int, reason: str) -> Run:
    synapses, charge = fixed.synapses, engine.state.charge
    # A result gets its own arrays: SciPy changes them in place, as in `eliminate_zeros`.
    rows = Rows(synapses.start.copy(), synapses.neighbour.copy())
    flow = matrix_of(rows, engine.flow.copy() if reason == "snapshot" else engine.flow)
    energy = total_energy(synapses, charge) * fixed.unit
    return Run(charge.astype(np.int64), flow, iterations, engine.transfers, energy, reason)
