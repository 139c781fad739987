"""Turn a config into a sweep, or refuse it before any job starts."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, product
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_RUNS, MAX_TOTAL_CHARGE
from spikeflow.basics.paper import PAPER
from spikeflow.basics.parameters import (
    AXES,
    DEFAULT,
    GENERATED,
    GRAPH,
    NETWORK,
    READ,
    RUN,
    WIRED,
    Axis,
    axes_of,
)
from spikeflow.basics.shapes import check_size
from spikeflow.basics.values import known_keys
from spikeflow.sweep.file_entries import add_members, parse_files
from spikeflow.sweep.fit_entries import SPIKE_FLOW, parse_fits, parse_models
from spikeflow.sweep.fits import Fit, fits_of, grid_points
from spikeflow.sweep.own_measures import parse_measures
from spikeflow.sweep.points import (
    FIXED,
    UNSPOKEN,
    Point,
    compared_folder,
    folder_of,
    grid_of,
    name_of,
)
from spikeflow.sweep.resources import (
    Load,
    check_time,
    fit_load,
    load_of_model,
    loads_of_files,
    run_load,
    simulation_seconds,
    size_arguments,
)
from spikeflow.sweep.settings import (
    ANALYSES,
    COMPARE,
    EXTRA_NETWORKS,
    FIGURE_FORMATS,
    FIGURE_STYLE,
    FIT,
    FIT_MODELS,
    KEYS,
    MEASURES,
    NETWORKS,
    SINGLE_VALUES,
    STUDY,
    extra_networks,
    study_name,
    style_file,
)
from spikeflow.sweep.stages import Stage, stage_named
from spikeflow.user_files.cohorts import Member

_UNDRAWN = {"weight_mean": 0.0, "weight_sd": 1.0}


@dataclass(frozen=True)
class Sweep:
    """A checked config. It is plain data, so jobs receive it as JSON."""

    config: dict[str, Any]
    # The user's own words for their files. In `config`, each has become single graphs.
    entries: dict[str, Any] = field(default_factory=dict, compare=False)

    @classmethod
    def parse(cls, *layers: Mapping[str, Any]) -> Sweep:
        """Later layers replace earlier ones, key by key. Defaults fill the rest."""
        given = {key.name: key.default for key in KEYS}
        for layer in layers:
            given |= known_keys(layer, list(given), "config")
        config = _axis_values(given)
        config |= {key.name: key.kind.one(key.name, given[key.name]) for key in SINGLE_VALUES}
        config |= {key.name: parse_files(key.name, given[key.name]) for key in (NETWORKS, COMPARE)}
        config[EXTRA_NETWORKS.name] = extra_networks(given[EXTRA_NETWORKS.name])
        config[FIT_MODELS.name] = parse_models(given[FIT_MODELS.name])
        config[FIT.name] = parse_fits(given[FIT.name], config[COMPARE.name])
        if SPIKE_FLOW in config[FIT_MODELS.name]:
            atlases = (
                Member(name, None, own["source"], name) for name, own in config["fit"].items()
            )
            add_members(config[NETWORKS.name], "fit: coordinates", atlases)
        analyses = given[ANALYSES.name]
        config[ANALYSES.name] = ANALYSES.kind.many(ANALYSES.name, analyses) if analyses else ()
        config[MEASURES.name] = parse_measures(given[MEASURES.name])
        config[FIGURE_STYLE.name] = style_file(given[FIGURE_STYLE.name])
        formats = FIGURE_FORMATS.name
        config[formats] = FIGURE_FORMATS.kind.many(formats, given[formats])
        config[STUDY.name] = study_name(given[STUDY.name])
        sweep = cls(config, {key.name: given[key.name] for key in (NETWORKS, COMPARE, FIT)})
        sweep._check_size()
        return sweep

    @classmethod
    def restore(cls, config: Mapping[str, Any]) -> Sweep:
        """From a checked config that went through JSON, perhaps before some keys existed."""
        given = {key.name: key.default for key in KEYS}
        given |= {FIT.name: {}, MEASURES.name: {}, **config}
        return cls(given | _axis_values(given))

    @property
    def home(self) -> str:
        """The folder that has the sweep's tables/ and figures/."""
        study = self.config[STUDY.name]
        return f"results/studies/{study}" if study else "results"

    @property
    def analyses(self) -> dict[str, Stage]:
        """The built-in ones that were asked for, then the user's own measures."""
        measures = self.config[MEASURES.name]
        names = (*self.config[ANALYSES.name], *measures)
        return {name: stage_named(name, measures) for name in names}

    @cached_property
    def fits(self) -> dict[str, Fit]:
        """Each model on each atlas, by its folder."""
        return fits_of(self.config)

    @property
    def has_paper_point(self) -> bool:
        """Whether one of its graphs is one of the paper's."""
        paper = PAPER | {name: (value,) for name, value in UNSPOKEN.items()}
        needed = [name for name in paper if name not in ("scale", "decay_length")]
        return any(
            all(set(paper[name]).intersection(values[name]) for name in needed)
            for values in self._generated()
        )

    def points(self, level: int = GRAPH) -> Iterator[Point]:
        """One for each network, run or graph, in the order of the tables."""
        later = list(self.grid([axis for axis in AXES if NETWORK < axis.level <= level]))
        replicates = self._replicates(level)
        for network, rest in product(self._networks(), later):
            for replicate in replicates:
                yield {**network, **rest, **replicate}

    @cached_property
    def loads(self) -> dict[int, dict[str, Load]]:
        """For each level, how much work each folder stands for. A run's graphs are consecutive."""
        loads: dict[int, dict[str, Load]] = {NETWORK: {}, RUN: {}, GRAPH: {}}
        graphs = [name_of(graph, GRAPH) for graph in self.grid(axes_of(GRAPH))]
        replicates = self._replicates(RUN)
        for network, of_runs in self._run_loads():
            heaviest = max(load for _, load in of_runs)
            for replicate in replicates:
                folder = folder_of(network | replicate, NETWORK)
                loads[NETWORK][folder] = heaviest
                for dynamics, load in of_runs:
                    run = f"{folder}/{name_of(dynamics | replicate, RUN)}"
                    loads[RUN][run] = load
                    for graph in graphs:
                        loads[GRAPH][f"{run}/{graph}"] = load
        compared = loads_of_files(self.config["compare"])
        loads[GRAPH] |= {compared_folder(name): load for name, load in compared.items()}
        for folder, fit in self.fits.items():
            loads[GRAPH][folder] = fit_load(fit, self.config["compare"], compared)
        return loads

    def only_points(self) -> dict[str, Any]:
        """The part of the config that decides which rows the tables have."""
        keys = [axis.name for axis in AXES] + ["seed", "replicates", FIXED, "generate", "networks"]
        keys += [EXTRA_NETWORKS.name] * bool(self.config[EXTRA_NETWORKS.name])
        return {key: self.config[key] for key in keys}

    def grid(self, axes: list[Axis]) -> Iterator[Point]:
        """Every combination of these axes' values."""
        return grid_of(axes, self.config)

    def idle_axes(self) -> list[str]:
        """Those that were set, but apply to no point."""
        config = self.config
        used: set[str] = set()
        for network in self._networks():
            used.update(network)
        for level in (RUN, GRAPH) if used else ():
            used.update(*self.grid(axes_of(level)))
        used.update(*(point for fit in self.fits.values() for point in grid_points(fit)))
        defaults = _axis_values(DEFAULT)
        return [name for name in defaults if name not in used and config[name] != defaults[name]]

    def _replicates(self, level: int) -> list[Point]:
        config = self.config
        shared = {"seed": config["seed"]} | ({FIXED: True} if config[FIXED] else {})
        count = 1 if config[FIXED] and level == NETWORK else config["replicates"]
        return [shared | {"replicate": replicate} for replicate in range(count)]

    def _run_loads(self) -> Iterator[tuple[Point, list[tuple[Point, Load]]]]:
        """Each network, without replicates, and the load of each run on it."""
        runs, files = list(self.grid(axes_of(RUN))), loads_of_files(self.config["networks"])
        for network in self._networks():
            size = files[network["network"]] if "network" in network else load_of_model(network)
            yield network, [(run, run_load(size, network | run)) for run in runs]

    def _check_time(self) -> None:
        """Without `loads`, which a cluster's node, reading the Snakefile, has no memory for."""
        total, longest, folder = 0.0, 0.0, ""
        for network, of_runs in self._run_loads():
            for run, load in of_runs:
                total += (seconds := simulation_seconds(load))
                if seconds > longest:
                    first = {"seed": self.config["seed"], "replicate": 0}
                    longest, folder = seconds, folder_of(network | run | first, RUN)
        check_time(longest, folder, total * self.config["replicates"])

    def _generated(self) -> list[dict[str, Any]]:
        """The axes' values for each grid of generated networks: the main one, then the extras."""
        extras = (self.config | _axis_values(extra) for extra in self.config[EXTRA_NETWORKS.name])
        return [self.config, *extras] if self.config["generate"] else []

    def _networks(self) -> Iterator[Point]:
        grids = self._generated()
        for index, values in enumerate(grids):
            for network in grid_of(axes_of(NETWORK, GENERATED), values):
                if not any(all(network[a] in done[a] for a in network) for done in grids[:index]):
                    yield network
        for name, entry in self.config["networks"].items():
            axes, own = axes_of(NETWORK, origin_of(entry)), {"network": name}
            if entry.get("weights") in ("given", "signed"):  # none is drawn
                axes = [axis for axis in axes if axis.name not in _UNDRAWN]
                own |= _UNDRAWN
            yield from (own | rest for rest in self.grid(axes))

    def _check_size(self) -> None:
        config = self.config
        if not (config["generate"] or config["networks"] or config["compare"]):
            raise InputError(
                "generate: false leaves nothing to run; list your files in `networks`, `compare` "
                "or `fit`"
            )
        if config[EXTRA_NETWORKS.name] and not config["generate"]:
            raise InputError("extra_networks are generated, so remove them or `generate: false`")
        later = self.grid([axis for axis in AXES if axis.level > NETWORK])
        each = config["replicates"] * sum(1 for _ in islice(later, MAX_RUNS + 1))
        charge = max(config["charge"]) + max(config["charge_sd"])
        for count, network in enumerate(self._networks(), 1):
            if count * each + len(config["compare"]) > MAX_RUNS:
                raise InputError(
                    f"the sweep has more than {MAX_RUNS:,} graphs; split it into several"
                )
            if "radius" in network:
                check_size(*size_arguments(network))
        for fit in self.fits.values():
            points = sum(1 for _ in islice(grid_points(fit), MAX_RUNS + 1))
            if points * fit["replicates"] > MAX_RUNS:
                raise InputError(f"fit_models: {fit['model']} has more than {MAX_RUNS:,} runs")
        self._check_time()
        for network in self._networks():
            if "radius" in network and charge * load_of_model(network).neurons > MAX_TOTAL_CHARGE:
                raise InputError(
                    f"charge: {charge:g} for each neuron at radius {network['radius']:g} adds "
                    f"up to more than the limit of {MAX_TOTAL_CHARGE:g}"
                )


def origin_of(entry: Mapping[str, Any]) -> str:
    """Whether the synapses of an entry of `networks` are wired by the model, or read."""
    return WIRED if entry.get("format") == "coordinates" else READ


def _axis_values(given: Mapping[str, Any]) -> dict[str, Any]:
    return {
        axis.name: axis.kind.many(axis.name, given[axis.name])
        for axis in AXES
        if axis.name in given
    }
