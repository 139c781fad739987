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


def expected_size(geometry: str, radius: float, alpha: float, density: float) -> Size:
    """Exact for the sphere. Elsewhere it ignores the boundary, so it overestimates the synapses."""
    dimension, extent = SHAPES[geometry]
    room = extent * math.prod([radius] * dimension)  # a product overflows to inf; a power raises
    neurons = density * room if density else 0.0
    if not 0 < neurons < math.inf:
        return Size(neurons, neurons)
    # Count neighbours as if the whole geometry were a flat ball around one neuron.
    balls = room / _UNIT_BALL[dimension]
    power = 1 + min(alpha, 0) / dimension
    if balls <= 1:
        reached = balls
    else:
        reached = 1 + (math.expm1(power * math.log(balls)) / power if power else math.log(balls))
    return Size(neurons, neurons * density * _UNIT_BALL[dimension] * reached / 2)


def check_size(geometry: str, radius: float, alpha: float, density: float) -> None:
    """Refuse a network past the size limit."""
    size = expected_size(geometry, radius, alpha, density)
    if size.neurons > MAX_NEURONS or size.synapses > MAX_SYNAPSES:
        raise InputError(
            f"radius: {radius:g} with alpha {alpha:g} and density {density:g} gives a "
            f"{geometry} of about {size.neurons:.2g} neurons and {size.synapses:.2g} synapses; "
            f"the limits are {MAX_NEURONS:,} neurons and {MAX_SYNAPSES:,} synapses"
        )
