"""A point is a dict of parameters. Its folder spells them out, and seeds its random streams."""

import hashlib
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import product
from typing import Any
from urllib.parse import quote, unquote

from spikeflow.basics.paper import PAPER
from spikeflow.basics.parameters import AXES, GRAPH, NETWORK, RUN, Axis, axes_of
from spikeflow.basics.values import spell

Point = dict[str, Any]

# The paper's axes are always spelled out. Any other is left out at its default, so that adding an
# axis renames and reseeds nothing.
UNSPOKEN = {a.name: a.kind.one(a.name, a.default) for a in AXES if a.name not in PAPER}
FIXED = "fixed_network"  # if a point has this, its replicates are runs on replicate 0's network
_KINDS = {axis.name: axis.kind for axis in AXES}
# One level of folders for each stage, so that later stages share the work of earlier ones.
_KEYS = {level: [axis.name for axis in axes_of(level)] for level in range(NETWORK, GRAPH + 1)}
_KEYS[NETWORK] = ["network", *_KEYS[NETWORK], "seed", "replicate"]


def grid_of(axes: list[Axis], values: Mapping[str, Any]) -> Iterator[Point]:
    """Every combination of these axes' values. One that does not apply to a point adds none."""
    deciders = [axis.name for axis in axes if any(axis.name in (a.only_if or ()) for a in axes)]
    for decided in combinations(deciders, values):
        rest = [axis.name for axis in axes if axis.name not in deciders and axis.applies(decided)]
        yield from (decided | point for point in combinations(rest, values))


def combinations(names: list[str], values: Mapping[str, Any]) -> Iterator[Point]:
    """Of the values that have these names."""
    for each in product(*(values[name] for name in names)):
        yield dict(zip(names, each, strict=True))


def name_of(point: Point, level: int) -> str:
    """The last part of the folder of the point's network, run or graph."""
    keys = _KEYS[level]
    if FIXED in point and level == NETWORK:
        point = point | {"replicate": 0}
    elif FIXED in point and level == RUN and point["replicate"]:
        keys = [*keys, "replicate"]
    return "+".join(
        _assignment(key, point[key])
        for key in keys
        if key in point and not (key in UNSPOKEN and point[key] == UNSPOKEN[key])
    )


def folder_of(point: Point, level: int = GRAPH) -> str:
    """The folder, below results/, of the point's network, run or graph."""
    return "/".join(["runs", *(name_of(point, each) for each in range(NETWORK, level + 1))])


def folder_at(folder: str, level: int) -> str:
    """The folder of the network or run that a folder lies in. A compared graph's is its own."""
    return "/".join(folder.split("/", level + 1)[: level + 1])


def compared_folder(name: str) -> str:
    """The folder of a graph that is measured without simulation."""
    return f"compare/{_assignment('network', name)}"


def point_of(folder: str) -> Point:
    """What a folder spells out: the inverse of `folder_of` and of `compared_folder`."""
    return dict(map(_value, folder.partition("/")[2].replace("/", "+").split("+")))


def axis_values(folder: str, level: int, origin: str | None = None) -> Point:
    """The folder's value of each of `axes_of(level, origin)` that applies, spelled out or not."""
    point = UNSPOKEN | point_of(folder)
    return {axis.name: point[axis.name] for axis in axes_of(level, origin) if axis.applies(point)}


def stream_seed(folder: str) -> int:
    """The seed of the work done in a folder. It depends on nothing else in the sweep."""
    parameters = ",".join(folder.split("+"))
    return int.from_bytes(hashlib.sha256(parameters.encode()).digest()[:8]) >> 1


def escaped(text: str) -> str:
    """Percent-encoding, with ~ for %. A cluster job's wildcards cannot hold a comma, nor its log's
    path a %."""
    return quote(text, safe="").replace("~", "%7E").replace("%", "~")


@lru_cache(4096, typed=True)
def _assignment(key: str, value: Any) -> str:
    return f"{key}={escaped(spell(value))}"


@lru_cache(4096)
def _value(assignment: str) -> tuple[str, Any]:
    key, _, spelled = assignment.partition("=")
    text = unquote(spelled.replace("~", "%"))
    if key in _KINDS:
        return key, _KINDS[key].one(key, text)
    return key, int(text) if key in ("seed", "replicate") else text
