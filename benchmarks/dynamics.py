"""The engine beside the plain Metropolis loop: `python benchmarks/dynamics.py` (six minutes)."""

from functools import partial
from typing import Any

import spikeflow as sf
from baselines import metropolis
from common import in_turn, show, show_machine


def whole_run(radius: float, threads: tuple[int, ...]) -> list[dict[str, Any]]:
    """The baseline over 2 Q iterations, and the engine over 256 Q, where Q is the total charge."""
    weights = sf.generate(radius).weights
    total = 500 * weights.shape[0]
    (plain_seconds, _), *runs = in_turn(
        partial(metropolis, weights, 2 * total),
        *(partial(sf.simulate, weights, iterations=256 * total, threads=n) for n in threads),
        least_rounds=3,
    )
    plain = 2 * total / plain_seconds
    assert all((run.flow != runs[0][1].flow).nnz == 0 for _, run in runs)
    return [
        {
            "radius": radius,
            "threads": count,
            "baseline, M it/s": plain / 1e6,
            "ours, M it/s": 256 * total / seconds / 1e6,
            "× baseline": 256 * total / seconds / plain,
            "× one thread": runs[0][0] / seconds,
        }
        for count, (seconds, _) in zip(threads, runs, strict=True)
    ]


def corner(
    radius: float, alpha: float = -2.5, beta: float = 100, charge: int = 500
) -> dict[str, Any]:
    """Both over the first 2 Q iterations, on one thread, set-up included."""
    weights = sf.generate(radius, alpha).weights
    options: dict[str, Any] = {
        "iterations": 2 * charge * weights.shape[0],
        "beta": beta,
        "charge": charge,
    }
    (plain, transfers), (ours, run) = in_turn(
        partial(metropolis, weights, **options), partial(sf.simulate, weights, threads=1, **options)
    )
    assert abs(run.transfers / transfers - 1) < 0.03
    case = {"radius": radius, "α": alpha, "β": beta, "charge": charge}
    return case | {"baseline, s": plain, "ours, s": ours, "× baseline": plain / ours}


if __name__ == "__main__":
    small = sf.generate(2).weights
    metropolis(small, 1)  # compiling is not timed
    sf.simulate(small)
    show_machine()
    changes: list[dict[str, Any]] = [
        {},
        {"beta": 1},
        {"beta": 0.1},
        {"alpha": -3.5},
        {"charge": 5000},
        {"charge": 5},
    ]
    show(
        "The first 2 Q iterations",
        [*(corner(5, **change) for change in changes), corner(10, charge=5), corner(20, charge=5)],
    )
    show("Whole runs", whole_run(10, (1, 2, 8)) + whole_run(20, (1, 2)))
