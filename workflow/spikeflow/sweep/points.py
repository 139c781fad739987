"""A point is a dict of parameters. Its folder spells them out, and seeds its random streams."""

import hashlib
from typing import Any
from urllib.parse import quote, unquote

from spikeflow.basics.parameters import AXES, GRAPH, NETWORK, RUN, axes_of
from spikeflow.basics.values import spell

Point = dict[str, Any]

# One level of folders for each stage, so that later stages share the work of earlier ones.
_LEVELS = (
    ("network", *(axis.name for axis in axes_of(NETWORK)), "seed", "replicate"),
    tuple(axis.name for axis in axes_of(RUN)),
    tuple(axis.name for axis in axes_of(GRAPH)),
)
_KINDS = {axis.name: axis.kind for axis in AXES}


def _escape(text: str) -> str:
    """Percent-encoding, with ~ for %. A cluster job's wildcards cannot hold a comma, nor its log's
    path a %."""
    return quote(text, safe="").replace("~", "%7E").replace("%", "~")


def folder_of(point: Point, depth: int = GRAPH) -> str:
    """The folder, below results/, of the point's network, run or graph."""
    levels = (
        "+".join(f"{key}={_escape(spell(point[key]))}" for key in keys if key in point)
        for keys in _LEVELS[:depth]
    )
    return "/".join(["runs", *levels])


def compared_folder(name: str) -> str:
    """The folder of a graph that is measured without simulation."""
    return f"compare/network={_escape(name)}"


def point_of(folder: str) -> Point:
    """The inverse of `folder_of` and of `compared_folder`."""
    point: Point = {}
    for assignment in folder.partition("/")[2].replace("/", "+").split("+"):
        key, _, text = assignment.partition("=")
        if key in _KINDS:
            point[key] = _KINDS[key].one(key, text)
        else:
            point[key] = unquote(text.replace("~", "%")) if key == "network" else int(text)
    return point


def stream_seed(folder: str) -> int:
    """The seed of the work done in a folder. It depends on nothing else in the sweep."""
    parameters = ",".join(folder.split("+"))
    return int.from_bytes(hashlib.sha256(parameters.encode()).digest()[:8]) >> 1
