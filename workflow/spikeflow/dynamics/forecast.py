"""Guess each neuron's window and floors for the next epoch. A bad guess costs only time."""

import math
from typing import NamedTuple

import numpy as np

from spikeflow.dynamics.state import DOWN, UP
from spikeflow.kernel.jit import kernel, step

# Moving averages per unit of time, and the charge at the last forecast.
TREND = np.dtype(
    [("drift", np.float32), ("activity", np.float32), ("charge", np.int64)], align=True
)
_SMOOTHING = 0.5
_AWAKE_ACTIVITY = 1.0  # below this, listing an empty neuron's pairs whenever it wakes is cheaper
_WINDOW_SDS = 2.0
_MEMORY = 0.8  # a field that has dipped is likely to dip again, so its floor rises only slowly


def forecast_type(integer: np.dtype) -> np.dtype:
    """Floors and window. A neuron that is expected to stay empty is asleep: its DOWN floor is
    `never` and its window is empty. `best_offer` is the lowest DOWN floor among its neighbours."""
    names = ("up_floor", "down_floor", "low", "high", "best_offer")
    return np.dtype([(name, integer) for name in names], align=True)


class Observed(NamedTuple):
    """A copy of the state at the start of an epoch."""

    charge: np.ndarray
    field: np.ndarray
    floor: np.ndarray  # at the end of the last epoch
    window: np.ndarray  # likewise
    forecast: np.ndarray  # of the epoch that now begins


class Outlook(NamedTuple):
    """Times are in ticks per candidate, from now. Energies are in units of integer weight."""

    past: float  # the length of the epoch that has just ended
    begins: float
    ends: float
    margin: int  # between a field and its floor
    gap: int  # an UP floor may sink until a neighbour's offer is this close to reaching it,
    sink: int  # but no further than this below its field
    never: int


@kernel
def make_forecast(seen: Observed, outlook: Outlook, trend: np.ndarray, forecast: np.ndarray) -> int:
    """Update the trend and fill in the forecast. Returns the number of neurons awake."""
    awake = 0
    for u in range(len(forecast)):
        charge, own, guess = seen.charge[u], trend[u], forecast[u]
        if outlook.past > 0:
            own.drift += _SMOOTHING * ((charge - own.charge) / outlook.past - own.drift)
            own.activity += _SMOOTHING * (seen.window[u].steps / outlook.past - own.activity)
            if own.activity < 1e-12:  # left to decay, they would become slow subnormal numbers
                own.drift = own.activity = 0
        own.charge = charge

        up = seen.field[UP, u]
        guess.down_floor, guess.low, guess.high = outlook.never, outlook.never, 0
        if charge or own.activity > _AWAKE_ACTIVITY:
            awake += 1
            early, late = own.drift * outlook.begins, own.drift * outlook.ends
            noise = 2 + _WINDOW_SDS * math.sqrt(own.activity * outlook.ends)
            guess.low = max(min(charge + min(early, late) - noise, outlook.never), 1)
            guess.high = min(max(charge + max(early, late), 0) + noise, outlook.never)
            down = seen.field[DOWN, u] if charge else -up
            if own.activity * outlook.ends > 1:  # leaving a tie makes one field minus the other
                up, down = min(up, -down), min(down, -up)
            guess.down_floor = _floor_below(down, seen.floor[DOWN, u], outlook)
        unreachable = outlook.gap - seen.forecast[u].best_offer
        sunk = max(unreachable, up - outlook.sink)
        guess.up_floor = min(_floor_below(up, seen.floor[UP, u], outlook), sunk)
        guess.best_offer = outlook.never
    return awake


@step
def _floor_below(field: int, last_floor: int, outlook: Outlook) -> int:
    floor = field - outlook.margin
    return floor - int(_MEMORY * min(max(floor - last_floor, 0), outlook.sink))
