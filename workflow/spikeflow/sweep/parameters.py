"""The model's parameters. Defaults, checks, folder names and table columns all come from here."""

import math
from dataclasses import dataclass
from typing import Any

from spikeflow.sweep.limits import MAX_ITERATIONS, MAX_RUNS
from spikeflow.sweep.shapes import SHAPES
from spikeflow.sweep.values import Kind


@dataclass(frozen=True)
class Parameter:
    """One config key."""

    name: str
    default: Any
    kind: Kind
    meaning: str


def whole(least: int, most: int) -> Kind:
    """Whole numbers in a range."""
    allowed = f"a whole number from {least} to {most:.0e}".replace("e+0", "e").replace("e+", "e")
    return Kind(allowed, int, lambda value: least <= value <= most)


def one_of(*words: str) -> Kind:
    """One of some words."""
    return Kind("one of " + ", ".join(words), words={word: word for word in words})


FROM_ZERO = Kind("a number from 0", float, lambda value: value >= 0)
_RADII = [5, 6.5, 7.5, 10, 12.5, 14, 15, 17.5, 18.5, 20, 21.5, 25, 30]
_INFINITY = dict.fromkeys(["inf", ".inf", "infinity", "∞"], math.inf)

NETWORK_AXES = (
    Parameter("geometry", "sphere", one_of(*SHAPES), "where the neurons lie"),
    Parameter("radius", _RADII, FROM_ZERO, "the radius, or half the side of a cube or square"),
    Parameter("alpha", [-2.5, -3.5], Kind("a number", float), "the exponent α of Eq. 1"),
    Parameter("density", 10, FROM_ZERO, "mean neurons per unit of length, area or volume"),
    Parameter(
        "weight_sd",
        1,
        Kind("0, or 1e-200 to 1e200", float, lambda sd: sd == 0 or 1e-200 <= sd <= 1e200),
        "the standard deviation of the weights",
    ),
)
RUN_AXES = (
    Parameter("charge", 500, whole(0, 10**12), "each neuron's initial charge"),
    Parameter(
        "charge_sd",
        0,
        Kind("a number from 0 to 1e12", float, lambda sd: 0 <= sd <= 1e12),
        "if above 0, charges are rounded absolute values of normal draws with this spread",
    ),
    Parameter(
        "beta",
        100,
        Kind("a number from 0, or inf", float, lambda beta: beta >= 0, _INFINITY),
        "the inverse temperature β",
    ),
    Parameter(
        "iterations",
        "frozen",
        Kind(
            "frozen, or a whole number from 0 to 2e18",
            int,
            lambda count: 0 <= count <= MAX_ITERATIONS,
            {"frozen": "frozen"},
        ),
        "frozen ends when no move lowers the energy, or at 2000 per unit of charge",
    ),
)
THRESHOLD = Parameter("threshold", 1, FROM_ZERO, "the least flow θ of a spike-flow graph's synapse")
AXES = (*NETWORK_AXES, *RUN_AXES, THRESHOLD)
REPLICATES = Parameter("replicates", 1, whole(1, MAX_RUNS), "independent runs of each point")
SEED = Parameter(
    "seed",
    1,
    Kind("a whole number from 0 to 2^63 - 1", int, lambda seed: 0 <= seed < 2**63),
    "the root of every random stream",
)
PATH_PRECISION = Parameter(
    "path_precision",
    0.001,
    Kind("a number between 0 and 1", float, lambda share: 0 < share < 1),
    "for sampled paths, the half-width of the average's 95% interval, relative to the average",
)

_BY_NAME = {parameter.name: parameter for parameter in (*AXES, REPLICATES, SEED, PATH_PRECISION)}
DEFAULT: dict[str, Any] = {name: parameter.default for name, parameter in _BY_NAME.items()}


def checked_values(**given: Any) -> list[Any]:
    """Check the Python API's arguments by the same rules as the config."""
    return [_BY_NAME[name].kind.one(name, value) for name, value in given.items()]
