"""Run the dynamics to its end."""

from collections.abc import Callable, Iterable
from typing import Literal, Protocol

import numpy as np
from numpy.typing import ArrayLike

from spikeflow.basics.model import MAX_ITERATIONS_PER_CHARGE
from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.dynamics.charge import initial_charge
from spikeflow.dynamics.engine import Engine
from spikeflow.dynamics.fixed_point import to_fixed_point
from spikeflow.dynamics.history import History, log_spaced
from spikeflow.dynamics.result import Run
from spikeflow.graph.csr import Matrix, checked, matrix_of
from spikeflow.kernel.progress import Progress
from spikeflow.kernel.threads import Team


class SavedState(Protocol):
    """Where a run keeps its state, to go on after an interruption."""

    def load(self, *inputs: object) -> dict[str, np.ndarray] | None:
        """The state that was saved for these inputs, if any."""

    def save_if_due(self, state: Callable[[], dict[str, np.ndarray]]) -> None:
        """Called between epochs."""


def simulate(
    weights: Matrix | Callable[[], Matrix],
    *,
    beta: float = DEFAULT["beta"],
    charge: ArrayLike = DEFAULT["charge"],
    charge_sd: float = DEFAULT["charge_sd"],
    iterations: int | str = DEFAULT["iterations"],
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
    snapshots: Iterable[int] | Literal["log"] = (),
    checkpoint: SavedState | None = None,
    progress: bool = False,
) -> Run:
    """Let units of charge move along the synapses, by the Metropolis rule on the energy of Eq. 2.

    The trajectory does not depend on threads, snapshots or a checkpoint.

    Args:
        weights: A symmetric matrix, in which a stored zero is a synapse too. To save memory, pass a
            function that returns the matrix: it is then freed before the run.
        beta: The inverse temperature. At 0 every move is accepted, and at infinity no uphill one.
        charge: The initial charge: one whole number for all neurons, or one for each.
        charge_sd: If above 0, charges are rounded absolute values of normal draws with this spread.
        iterations: How many moves to propose, or `frozen` to run until the charge has settled.
        snapshots: Record the run after exactly each of these numbers of iterations, if it gets that
            far. `log` chooses log-spaced ones.
        checkpoint: A `Checkpoint`, with which the same call goes on after an interruption.
        progress: Whether to show how far the run has come.

    Returns:
        The final charges, and the flow through each synapse. Pass it to `flow_graph`.
    """
    beta, charge_sd, iterations, seed = checked_values(
        beta=beta, charge_sd=charge_sd, iterations=iterations, seed=seed
    )
    weights = weights() if callable(weights) else weights
    weights = checked(weights, "weights", weighted=True, threads=threads)
    initial = initial_charge(charge, charge_sd, weights.shape[0], seed)
    fixed = to_fixed_point(weights, int(initial.sum()))
    if isinstance(snapshots, str) and snapshots != "log":
        raise ValueError(f'snapshots: {snapshots!r} is not allowed; use "log" or iteration counts')
    stops = log_spaced(int(initial.sum())) if isinstance(snapshots, str) else snapshots
    history = History(stops, weights.nnz)
    del weights  # the largest array: a caller that keeps no reference gets its memory back

    inputs = (*fixed.synapses, initial, fixed.unit, beta, iterations, seed, history.stops)
    saved = checkpoint.load(*inputs) if checkpoint else None
    if saved:
        history.records, history.first_used = saved["snapshots"], saved["first_used"]
    with Team(threads) as team, Progress("simulate", "iterations", show=progress) as bar:
        engine = Engine(fixed, initial, beta, seed, team, saved)
        del saved

        def state() -> dict[str, np.ndarray]:
            return {**engine.save(), "snapshots": history.records, "first_used": history.first_used}

        def between_epochs() -> None:
            if checkpoint:
                checkpoint.save_if_due(state)
            bar.show(engine.iterations, None if iterations == "frozen" else int(iterations))

        reason = run_to_end(engine, iterations, history, between_epochs)
    final, sent = engine.charge.astype(np.int64), engine.sent
    engine.release()
    flow = matrix_of(fixed.rows(), sent.flow())
    return Run(final, flow, reason, history.records, history.first_used)


def run_to_end(
    engine: Engine,
    iterations: int | str,
    history: History,
    between_epochs: Callable[[], None] = lambda: None,
) -> str:
    """Apply the model's rule for ending a run, record the snapshots, and return the reason."""
    charge, until_frozen = engine.charge, iterations == "frozen"
    end = MAX_ITERATIONS_PER_CHARGE * int(charge.sum()) if until_frozen else int(iterations)
    no_pair_to_draw = not charge[np.diff(engine.fixed.start) > 0].any()
    if no_pair_to_draw or (until_frozen and engine.is_frozen()):
        history.record(engine, engine.iterations)
        return "frozen"
    for stop in [*(stop for stop in history.stops[len(history.records) :] if stop < end), end]:
        while engine.advance(stop, until_frozen):
            if until_frozen and engine.is_frozen():
                history.record(engine, engine.iterations)
                return "frozen"
            if engine.is_stuck():
                break
            between_epochs()
        history.record(engine, stop)
    if not until_frozen:
        return "iterations"
    return "frozen" if engine.is_frozen() else "limit"
