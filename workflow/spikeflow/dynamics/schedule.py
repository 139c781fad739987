"""How long each epoch is, and how much room its forecast leaves. Only speed depends on it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from spikeflow.dynamics.fixed_point import FixedPoint
from spikeflow.dynamics.forecast import Outlook
from spikeflow.dynamics.state import MOST_GROUPS


class Tuning(NamedTuple):
    """The chain is exact for any values. Energies are in mean |w|."""

    near_groups: int = MOST_GROUPS
    extras_per_entry: float = 0.1
    ticks_per_entry: float = 0.2  # of the awake neurons' rows, which each plan reads
    ticks_per_neuron: float = 30
    least_ticks: int = 1 << 16
    margin: float = 2  # for an epoch of one tick per candidate; it shrinks as epochs lengthen
    least_margin: float = 0.15
    most_margin: float = 10
    gap: float = 1.6
    sink: float = 10
    neurons_in_cache: int = 120_000  # with more awake, more is loaded ahead
    whole_table_up_to: int = 20_000_000  # entries; with more, candidates are tabled in pieces
    blind_epochs: int = 2  # at the start, when there is no history, every pair is a candidate


@dataclass
class Position:
    """Where a run stands at the start of an epoch."""

    epoch: int = 0
    iterations: int = 0
    transfers: int = 0
    time: float = 0  # in ticks per candidate
    past: float = 0  # the length of the last epoch
    duration: float = 0  # the length intended for this one
    margin: int = 0
    awake: int = 0


def ticks_per_epoch(fixed: FixedPoint, tuning: Tuning, awake: int) -> int:
    """Enough to repay the making of a plan."""
    neurons = len(fixed.number)
    for_rows = tuning.ticks_per_entry * awake * fixed.mean_degree
    return int(max(for_rows, tuning.ticks_per_neuron * neurons, tuning.least_ticks))


def schedule(
    fixed: FixedPoint, tuning: Tuning, at: Position, epoch: int, begins: float, candidates: int
) -> Outlook:
    """Set `at.duration` and `at.margin` for an epoch that `begins` so long from now."""
    # The second bound keeps a small network from drawing far more ticks than its run needs.
    at.duration = min(
        ticks_per_epoch(fixed, tuning, at.awake) / max(candidates, 1), 0.1 * at.time + 4
    )
    margin = tuning.margin / math.sqrt(at.duration)
    at.margin = fixed.energy(min(max(margin, tuning.least_margin), tuning.most_margin))
    return Outlook(
        past=float(at.past),
        begins=float(begins),
        ends=begins + at.duration,
        margin=fixed.energy(math.inf) if epoch < tuning.blind_epochs else at.margin,
        gap=fixed.energy(tuning.gap),
        sink=fixed.energy(tuning.sink),
        never=fixed.never,
    )
