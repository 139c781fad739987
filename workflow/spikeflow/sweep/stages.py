"""The stages whose results are stored, with the files that each reads and writes.

A stage's work in one folder is a unit. Its code is the function `compute` in the module of
spikeflow.jobs that has its name, or `compute_NAME` in jobs/analyse.py for an analysis.
"""

from dataclasses import dataclass
from functools import cache

from spikeflow.basics.parameters import GRAPH, NETWORK, RUN
from spikeflow.sweep.points import folder_at

# The kinds of folder, by how their names begin.
MODEL, IMPORTED, COMPARED, TIMED = "runs/geometry=", "runs/network=", "compare/", "scaling/"
SCALING_FOLDER = f"{TIMED}radius=10+alpha=-2.5+seed=1"
_RUN_FILES = ("flow", "charges", "snapshots")
_LEVELS = {"neurons": NETWORK, "synapses": NETWORK} | dict.fromkeys(_RUN_FILES, RUN)


@dataclass(frozen=True, eq=False)
class Stage:
    """Files are named without `.parquet`."""

    name: str
    level: int
    reads: dict[str, tuple[str, ...]]  # in each kind of folder that the stage works in
    writes: tuple[str, ...]
    samples_paths: bool = False  # and so depends on `exact_paths_up_to` and `path_precision`
    is_analysis: bool = False

    @property
    def job(self) -> str:
        """The name of its rule, and of its module."""
        return "analyse" if self.is_analysis else self.name

    @property
    def function(self) -> tuple[str, str]:
        """The module and the name of its code."""
        return (
            f"spikeflow.jobs.{self.job}",
            f"compute_{self.name}" if self.is_analysis else "compute",
        )

    def inputs(self, results: str, folder: str) -> dict[str, str]:
        """The paths of all that a unit may read."""
        return {
            stem: f"{results}/{folder_at(folder, _LEVELS.get(stem, GRAPH))}/{file_name(stem)}"
            for stem in self.reads[kind_of(folder)]
        }

    def outputs(self, results: str, folder: str) -> dict[str, str]:
        """The paths of all that a unit writes."""
        return {stem: f"{results}/{folder}/{file_name(stem)}" for stem in self.writes}


def _simulated(*stems: str) -> dict[str, tuple[str, ...]]:
    return {MODEL: stems, IMPORTED: stems}


def _any_graph(*stems: str) -> dict[str, tuple[str, ...]]:
    return _simulated(*stems) | {COMPARED: stems}


def _analysis(
    name: str, reads: dict[str, tuple[str, ...]], level: int = GRAPH, samples_paths: bool = False
) -> Stage:
    return Stage(name, level, reads, (name,), samples_paths, is_analysis=True)


# Each comes after those that it reads from.
CORE = (
    Stage("generate", NETWORK, {MODEL: ()}, ("neurons", "synapses")),
    Stage("import_network", NETWORK, {IMPORTED: ()}, ("neurons", "synapses")),
    Stage("import_graph", GRAPH, {COMPARED: ()}, ("neurons", "graph", "directions")),
    Stage("simulate", RUN, _simulated("synapses"), _RUN_FILES),
    Stage("extract", GRAPH, _simulated("flow"), ("graph",)),
    Stage("path_lengths", GRAPH, _any_graph("graph"), ("lengths", "eccentricity", "paths"), True),
    Stage("diameter", GRAPH, _any_graph("paths", "eccentricity"), ("diameter",)),
    Stage("clustering", GRAPH, _any_graph("graph"), ("triangles", "clustering")),
)
ANALYSES = (
    _analysis("small_world", _simulated("graph", "synapses") | {COMPARED: ("graph",)}),
    _analysis(
        "directed",
        _simulated(*_RUN_FILES) | {COMPARED: ("graph", "directions")},
        samples_paths=True,
    ),
    _analysis("degrees", _simulated("graph", "synapses", *_RUN_FILES)),
    _analysis("cores", _any_graph("graph")),
    _analysis("assortativity", _any_graph("graph")),
    _analysis("spectrum", _simulated(*_RUN_FILES)),
    _analysis("resilience", _any_graph("graph")),
    _analysis("evolution", _simulated(*_RUN_FILES), RUN),
)
EXPORT = Stage(
    "export",
    GRAPH,
    _simulated("graph", "neurons", "synapses", "flow", "charges"),
    ("graph.graphml",),
)
SCALING = Stage("scaling", GRAPH, {TIMED: ()}, ("scaling",))
STAGES = {stage.name: stage for stage in (*CORE, *ANALYSES, EXPORT, SCALING)}


def kind_of(folder: str) -> str:
    """MODEL, IMPORTED, COMPARED or TIMED."""
    for kind in (MODEL, IMPORTED, COMPARED):
        if folder.startswith(kind):
            return kind
    return TIMED


def file_name(stem: str) -> str:
    """A name without an ending is a Parquet file's."""
    return stem if "." in stem else f"{stem}.parquet"


@cache
def stages_before(stage: Stage, kind: str) -> list[Stage]:
    """Those that write what the stage reads."""
    wanted = set(stage.reads[kind])
    return [each for each in STAGES.values() if kind in each.reads and wanted & set(each.writes)]


@cache
def derived_files(stems: tuple[str, ...], kind: str) -> set[str]:
    """The names of the files that are made from these, directly or not."""
    found = set(stems)
    for stage in STAGES.values():
        if found.intersection(stage.reads.get(kind, ())):
            found.update(stage.writes)
    return set(map(file_name, found - set(stems)))
