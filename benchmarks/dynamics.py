"""The engine beside the plain Metropolis loop."""

from functools import partial
from typing import Any

import spikeflow as sf
from baselines import metropolis
from common import Options, in_turn, show

_PLAIN_ITERATIONS = 5_000_000


def main(_: Options) -> None:
    """Whole runs, and the corners in which the engine gains least."""
    small = sf.generate(2).weights
    metropolis(small, 1)  # compiling is not timed
    sf.simulate(small)
    show("Whole runs", [_whole_run(10), _whole_run(20)])
    changes: list[dict[str, Any]] = [{}, {"beta": 1}, {"beta": 0.1}, {"alpha": -3.5}, {"charge": 5}]
    corners = [*(_corner(5, **change) for change in changes), _corner(20, charge=5)]
    show("The first 2 Q iterations", corners)


def _whole_run(radius: float) -> dict[str, Any]:
    """The engine over 256 Q iterations, where Q is the total charge."""
    weights = sf.generate(radius).weights
    iterations = 256 * 500 * weights.shape[0]
    (one, run), (two, threaded), (plain, _) = in_turn(
        *(partial(sf.simulate, weights, iterations=iterations, threads=n) for n in (1, 2)),
        partial(metropolis, weights, _PLAIN_ITERATIONS),
    )
    assert (run.flow != threaded.flow).nnz == 0
    return {
        "radius": radius,
        "neurons": weights.shape[0],
        "ours, M iterations / s": iterations / one / 1e6,
        "× baseline": iterations / one / (_PLAIN_ITERATIONS / plain),
        "× on 2 threads": one / two,
    }


def _corner(
    radius: float, alpha: float = -2.5, beta: float = 100, charge: int = 500
) -> dict[str, Any]:
    """Both over the first 2 Q iterations, on one thread, set-up included."""
    weights = sf.generate(radius, alpha).weights
    options: dict[str, Any] = {
        "iterations": 2 * charge * weights.shape[0],
        "beta": beta,
        "charge": charge,
    }
    (ours, run), (plain, transfers) = in_turn(
        partial(sf.simulate, weights, threads=1, **options), partial(metropolis, weights, **options)
    )
    assert abs(run.transfers / transfers - 1) < 0.03
    case = {"radius": radius, "α": alpha, "β": beta, "charge": charge}
    return case | {"ours, ms": 1e3 * ours, "× baseline": plain / ours}
