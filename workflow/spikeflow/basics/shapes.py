"""The geometries, and the size of network that each gives."""

import math
from typing import NamedTuple

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS, MAX_SYNAPSES


class Shape(NamedTuple):
    """A geometry of radius R has length, area or volume `extent` · R^`dimension`."""

    dimension: int
    extent: float


SHAPES = {
    "sphere": Shape(2, 4 * math.pi),
    "ball": Shape(3, 4 / 3 * math.pi),
    "cube": Shape(3, 8),
    "disc": Shape(2, math.pi),
    "square": Shape(2, 4),
    "circle": Shape(1, 2 * math.pi),
}
_UNIT_BALL = {1: 2, 2: math.pi, 3: 4 / 3 * math.pi}


class Size(NamedTuple):
    """The expected size of a network."""

    neurons: float
    synapses: float


class Law(NamedTuple):
    """How the chance of a synapse falls beyond distance 1."""

    alpha: float  # as d^alpha,
    decay_length: float = 0.0  # or, if this is above 0, as exp(-(d - 1) / decay_length)

    def __str__(self) -> str:
        if self.decay_length:
            return f"decay_length {self.decay_length:g}"
        return f"alpha {self.alpha:g}"


def law_of(law: str = "power", alpha: float = 0.0, decay_length: float = 1.0) -> Law:
    """From the values of the axes."""
    return Law(0.0, float(decay_length)) if law == "exponential" else Law(float(alpha))


def room_in(geometry: str, radius: float) -> float:
    """Its length, area or volume."""
    dimension, extent = SHAPES[geometry]
    return extent * math.prod([radius] * dimension)  # a product overflows to inf; a power raises


def expected_size(
    geometry: str, radius: float, law: Law, density: float, neuron_count: int | None = None
) -> Size:
    """Exact for the sphere. Elsewhere it ignores the boundary, so it overestimates the synapses."""
    dimension, room = SHAPES[geometry].dimension, room_in(geometry, radius)
    if neuron_count is None:
        neurons = density * room if density else 0.0
        pairs = neurons * neurons / 2
    else:
        neurons, pairs = neuron_count, neuron_count * (neuron_count - 1) / 2
    # Count neighbours as if the whole geometry were a flat ball around one neuron.
    balls = min(room / _UNIT_BALL[dimension], 1e100)
    return Size(neurons, pairs * (_reached(balls, dimension, law) / balls if balls > 1 else 1))


def check_size(
    geometry: str, radius: float, law: Law, density: float, neuron_count: int | None = None
) -> None:
    """Refuse a network past the size limit."""
    size = expected_size(geometry, radius, law, density, neuron_count)
    if size.neurons > MAX_NEURONS or size.synapses > MAX_SYNAPSES:
        many = f"density {density:g}" if neuron_count is None else f"neuron_count {neuron_count}"
        raise InputError(
            f"radius: {radius:g} with {law} and {many} gives a "
            f"{geometry} of about {size.neurons:.2g} neurons and {size.synapses:.2g} synapses; "
            f"the limits are {MAX_NEURONS:,} neurons and {MAX_SYNAPSES:,} synapses"
        )


def _reached(balls: float, dimension: int, law: Law) -> float:
    """The law's integral over a ball of so many unit balls, in unit balls."""
    if not law.decay_length:
        power = 1 + min(law.alpha, 0) / dimension
        return 1 + (math.expm1(power * math.log(balls)) / power if power else math.log(balls))
    # With t = d - 1, expand (1 + t)^(dimension - 1), and integrate each t^k exp(-t / λ) by parts.
    width = balls ** (1 / dimension) - 1
    decays, moment, total = width / law.decay_length, 0.0, 0.0
    for k in range(dimension):
        if decays < 1e-4:
            moment = 1 / (k + 1)
        else:
            moment = (k * moment - math.exp(-decays) if k else -math.expm1(-decays)) / decays
        total += math.comb(dimension - 1, k) * width ** (k + 1) * moment
    return 1 + dimension * total
