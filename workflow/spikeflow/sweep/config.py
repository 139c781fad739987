"""Turn a config into a sweep, or refuse it before any job starts."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_RUNS, MAX_TOTAL_CHARGE
from spikeflow.basics.parameters import AXES, NETWORK, axes_of
from spikeflow.basics.shapes import check_size, expected_size
from spikeflow.basics.values import known_keys
from spikeflow.sweep.file_entries import parse_files
from spikeflow.sweep.points import GRAPH, Point, folder_of
from spikeflow.sweep.settings import ANALYSES, COMPARE, KEYS, NETWORKS, SINGLE_VALUES

_LATER_AXES = [axis.name for axis in AXES if axis.level > NETWORK]


@dataclass(frozen=True)
class Sweep:
    """A checked config. It is plain data, so jobs receive it as JSON."""

    config: dict[str, Any]

    @classmethod
    def parse(cls, *layers: Mapping[str, Any]) -> "Sweep":
        """Later layers replace earlier ones, key by key. Defaults fill the rest."""
        given = {key.name: key.default for key in KEYS}
        for layer in layers:
            given |= known_keys(layer, list(given), "config")
        config: dict[str, Any] = {
            axis.name: axis.kind.many(axis.name, given[axis.name]) for axis in AXES
        }
        config |= {key.name: key.kind.one(key.name, given[key.name]) for key in SINGLE_VALUES}
        config |= {key.name: parse_files(key.name, given[key.name]) for key in (NETWORKS, COMPARE)}
        analyses = given[ANALYSES.name]
        config[ANALYSES.name] = ANALYSES.kind.many(ANALYSES.name, analyses) if analyses else ()
        sweep = cls(config)
        sweep._check_size()
        return sweep

    @cached_property
    def points(self) -> list[Point]:
        """One for each run and threshold."""
        config = self.config
        return [
            {**network, **later, "seed": config["seed"], "replicate": replicate}
            for network in self._networks()
            for later in self._grid(_LATER_AXES)
            for replicate in range(config["replicates"])
        ]

    def folders(self, depth: int = GRAPH) -> list[str]:
        """The distinct folders of the networks, runs or graphs."""
        return list(dict.fromkeys(folder_of(point, depth) for point in self.points))

    def only_points(self) -> dict[str, Any]:
        """The part of the config that decides which rows the tables have."""
        keys = [axis.name for axis in AXES] + ["seed", "replicates", "generate", "networks"]
        return {key: self.config[key] for key in keys}

    def _grid(self, names: list[str]) -> Iterator[Point]:
        for values in product(*(self.config[name] for name in names)):
            yield dict(zip(names, values, strict=True))

    def _networks(self) -> Iterator[Point]:
        if self.config["generate"]:
            yield from self._grid([axis.name for axis in axes_of(NETWORK)])
        for name, options in self.config["networks"].items():
            wired = ["alpha"] if options.get("format") == "coordinates" else []
            yield from ({"network": name, **rest} for rest in self._grid([*wired, "weight_sd"]))

    def _check_size(self) -> None:
        config = self.config
        if not config["generate"] and not config["networks"]:
            raise InputError("generate: false leaves nothing to run; list your files in `networks`")
        each = config["replicates"] * math.prod(len(config[name]) for name in _LATER_AXES)
        for count, network in enumerate(self._networks(), 1):
            if count * each > MAX_RUNS:
                raise InputError(
                    f"the sweep has more than {MAX_RUNS:,} graphs; split it into several"
                )
            if "radius" in network:
                shape = [network[key] for key in ("geometry", "radius", "alpha", "density")]
                check_size(*shape)
                charge = max(config["charge"]) + max(config["charge_sd"])
                if charge * expected_size(*shape).neurons > MAX_TOTAL_CHARGE:
                    raise InputError(
                        f"charge: {charge:g} for each neuron at radius {network['radius']:g} adds "
                        f"up to more than the limit of {MAX_TOTAL_CHARGE:g}"
                    )
