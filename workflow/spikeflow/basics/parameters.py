"""The model's parameters. Defaults, checks, folder names and table columns all come from here."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from spikeflow.basics.limits import MAX_ITERATIONS, MAX_NEURONS, MAX_RUNS
from spikeflow.basics.paper import PAPER_ALPHAS, PAPER_RADII
from spikeflow.basics.shapes import SHAPES
from spikeflow.basics.values import Kind


@dataclass(frozen=True)
class Parameter:
    """One config key."""

    name: str
    default: Any
    kind: Kind
    meaning: str


NETWORK, RUN, GRAPH = 1, 2, 3  # levels: a network has runs, and a run has graphs
# Where a network comes from: the model, the model on a user's coordinates, or a user's file.
GENERATED, WIRED, READ = "generated", "wired", "read"


@dataclass(frozen=True)
class Axis(Parameter):
    """A parameter to sweep. Its value goes, by its name, to the function that makes its level.

    A new axis is left out of folder names at its default, so that default must leave every number
    as it was.
    """

    level: int
    symbol: str = ""  # in figures
    networks: tuple[str, ...] = (GENERATED, WIRED, READ)  # those that it applies to
    only_if: tuple[str, Any] | None = None  # another axis of its level has this value

    def applies(self, point: Mapping[str, Any]) -> bool:
        """Where it does not, the point lacks it, and tables have a missing value."""
        return self.only_if is None or point.get(self.only_if[0]) == self.only_if[1]


def whole(least: int, most: int) -> Kind:
    """Whole numbers in a range."""
    allowed = f"a whole number from {least} to {most:.0e}".replace("e+0", "e").replace("e+", "e")
    return Kind(allowed, int, lambda value: least <= value <= most)


def one_of(*words: str) -> Kind:
    """One of some words."""
    return Kind("one of " + ", ".join(words), words={word: word for word in words})


def _is_weight(size: float) -> bool:
    return size == 0 or 1e-200 <= size <= 1e200


_ABOVE_ZERO = Kind("a number above 0", float, lambda value: value > 0)
FROM_ZERO = Kind("a number from 0", float, lambda value: value >= 0)
_INFINITY = dict.fromkeys(["inf", ".inf", "infinity", "∞"], math.inf)

AXES = (
    Axis(
        "geometry",
        "sphere",
        one_of(*SHAPES),
        "where the neurons lie",
        NETWORK,
        networks=(GENERATED,),
    ),
    Axis(
        "radius",
        list(PAPER_RADII),
        FROM_ZERO,
        "the radius, or half the side of a cube or square",
        NETWORK,
        symbol="R",
        networks=(GENERATED,),
    ),
    Axis(
        "alpha",
        list(PAPER_ALPHAS),
        Kind("a number", float),
        "the exponent α of Eq. 1",
        NETWORK,
        symbol="α",
        networks=(GENERATED, WIRED),
        only_if=("law", "power"),
    ),
    Axis(
        "law",
        "power",
        one_of("power", "exponential"),
        "how the chance of a synapse falls beyond distance 1: as d^α, or exponentially",
        NETWORK,
        networks=(GENERATED, WIRED),
    ),
    Axis(
        "decay_length",
        1,
        _ABOVE_ZERO,
        "for the exponential law: the distance over which that chance falls by a factor of e",
        NETWORK,
        symbol="λ",
        networks=(GENERATED, WIRED),
        only_if=("law", "exponential"),
    ),
    Axis(
        "density",
        10,
        FROM_ZERO,
        "mean neurons per unit of length, area or volume",
        NETWORK,
        symbol="ρ",
        networks=(GENERATED,),
        only_if=("neuron_count", None),
    ),
    Axis(
        "neuron_count",
        "poisson",
        Kind(
            "poisson, or a whole number from 0 to 2e7",
            int,
            lambda count: 0 <= count <= MAX_NEURONS,
            {"poisson": None, "none": None},
        ),
        "exactly this many neurons, in place of a Poisson number at `density`",
        NETWORK,
        networks=(GENERATED,),
    ),
    Axis(
        "weight_mean",
        0,
        Kind("0, or 1e-200 to 1e200 in size", float, lambda mean: _is_weight(abs(mean))),
        "the mean of the weights",
        NETWORK,
    ),
    Axis(
        "weight_sd",
        1,
        Kind("0, or 1e-200 to 1e200", float, _is_weight),
        "the standard deviation of the weights",
        NETWORK,
    ),
    Axis(
        "scale",
        1,
        _ABOVE_ZERO,
        "for your own coordinates: the distance, in their unit, that counts as 1 in Eq. 1",
        NETWORK,
        networks=(WIRED,),
    ),
    Axis("charge", 500, whole(0, 10**12), "each neuron's initial charge", RUN),
    Axis(
        "charge_sd",
        0,
        Kind("a number from 0 to 1e12", float, lambda sd: 0 <= sd <= 1e12),
        "if above 0, charges are rounded absolute values of normal draws with this spread",
        RUN,
    ),
    Axis(
        "beta",
        100,
        Kind("a number from 0, or inf", float, lambda beta: beta >= 0, _INFINITY),
        "the inverse temperature β",
        RUN,
        symbol="β",
    ),
    Axis(
        "iterations",
        "frozen",
        Kind(
            "frozen, or a whole number from 0 to 2e18",
            int,
            lambda count: 0 <= count <= MAX_ITERATIONS,
            {"frozen": "frozen"},
        ),
        "frozen ends when no move lowers the energy and under 1% would be accepted, "
        "or at 2000 per unit of charge",
        RUN,
    ),
    Axis(
        "threshold",
        1,
        FROM_ZERO,
        "the least flow θ of a spike-flow graph's synapse",
        GRAPH,
        symbol="θ",
        only_if=("keep", None),
    ),
    Axis(
        "keep",
        "none",
        Kind(
            "none, or a share above 0 and at most 1",
            float,
            lambda share: 0 < share <= 1,
            {"none": None},
        ),
        "in place of θ: keep this share of all pairs, those with the greatest flow",
        GRAPH,
    ),
)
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


def axes_of(level: int, origin: str | None = None) -> list[Axis]:
    """The axes of the networks, the runs or the graphs; or just those for one origin of network."""
    return [axis for axis in AXES if axis.level == level and origin in (None, *axis.networks)]
