"""The stages whose results are stored, with the files that each reads and writes.

A stage's work in one folder is a unit. Its code is the function `compute` in the module of
spikeflow.jobs that has its name. For an analysis that is jobs/analyse.py, and the files that
it reads follow from its arguments.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from spikeflow.basics.parameters import GRAPH, NETWORK, RUN
from spikeflow.basics.sources import file_of
from spikeflow.sweep.points import folder_at
from spikeflow.sweep.signatures import GRAPHS, Signature, signature_in

# The kinds of folder, by how their names begin.
MODEL, IMPORTED, COMPARED, TIMED = "runs/geometry=", "runs/network=", "compare/", "scaling/"
FITTED = "fits/"
SCALING_FOLDER = f"{TIMED}radius=10+alpha=-2.5+seed=1"
ANALYSE = ("spikeflow.jobs.analyse", "compute")
OWN_MEASURE = ("spikeflow.jobs.own_measure", "measure_with")
_RUN_FILES = ("flow", "charges", "snapshots")
_LEVELS = {"neurons": NETWORK, "synapses": NETWORK} | dict.fromkeys(_RUN_FILES, RUN)
# The files behind each argument of an analysis.
_COMPARED_FILES = {
    **dict.fromkeys(["graph", "weighted_graph"], ("graph",)),
    **dict.fromkeys(["positions", "labels"], ("neurons",)),
    "directed_graph": ("graph", "directions"),
}
_SIMULATED_FILES = {
    **_COMPARED_FILES,
    **dict.fromkeys(["directed_graph", "run"], _RUN_FILES),
    "network": ("synapses", "neurons"),
}


@dataclass(frozen=True, eq=False)
class Stage:
    """Files are named without `.parquet`."""

    name: str
    level: int
    reads: dict[str, tuple[str, ...]]  # in each kind of folder that the stage works in
    writes: tuple[str, ...]
    samples_paths: bool = False  # and so depends on `exact_paths_up_to` and `path_precision`
    signature: Signature | None = None  # of an analysis
    users_file: Path | None = None  # of a user's own measure

    @property
    def is_analysis(self) -> bool:
        """Whether it is a built-in analysis, or a user's measure."""
        return self.signature is not None

    @property
    def job(self) -> str:
        """The name of its rule, and of its module."""
        return "analyse" if self.is_analysis else self.name

    @property
    def code(self) -> list[tuple[str, str]]:
        """The module and the name of each function of this package that it starts from."""
        code = [(f"spikeflow.jobs.{self.job}", "compute")]
        if self.users_file:
            code.append(OWN_MEASURE)
        elif self.signature:
            code.append((f"spikeflow.analyses.{self.name}", self.signature.function))
        return code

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


def _analysis(name: str, file: Path, is_users: bool = False) -> Stage:
    """It works on graphs if it takes one, and else on runs or networks. Unless it requires a run or
    a network, it works on compared graphs too."""
    signature = signature_in(file)
    wanted = set(signature.arguments)
    level = GRAPH if wanted.intersection(GRAPHS) else RUN if "run" in wanted else NETWORK

    def files(of: dict[str, tuple[str, ...]]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(f for each in signature.arguments for f in of.get(each, ())))

    reads = _simulated(*files(_SIMULATED_FILES))
    if level == GRAPH and not {"run", "network"} & (wanted - set(signature.optional)):
        reads[COMPARED] = files(_COMPARED_FILES)
    samples_paths = "precision" in wanted
    return Stage(name, level, reads, (name,), samples_paths, signature, file if is_users else None)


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
# Each is a module of spikeflow.analyses.
_ANALYSES = (
    *("small_world", "directed", "degrees", "cores", "assortativity", "spectrum", "resilience"),
    *("evolution", "betweenness", "communities", "rich_club", "hubs", "percolation"),
)
# It has no work in any folder, but compares the rows of the runs table.
GROWTH = Stage("growth", GRAPH, {}, (), signature=Signature("fit_growth", (), ()))
ANALYSES = (*(_analysis(name, file_of(f"spikeflow.analyses.{name}")) for name in _ANALYSES), GROWTH)
EXPORT = Stage(
    "export",
    GRAPH,
    _simulated("graph", "neurons", "synapses", "flow", "charges"),
    ("graph.graphml",),
)
# The files that it reads lie in many folders, which sweep/fits.py lists.
FIT = Stage("fit", GRAPH, {FITTED: ()}, ("fit_scores", "fit_best", "fit_distributions"))
SCALING = Stage("scaling", GRAPH, {TIMED: ()}, ("scaling",))
STAGES = {stage.name: stage for stage in (*CORE, *ANALYSES, FIT, EXPORT, SCALING)}


def stage_named(name: str, measures: Mapping[str, str]) -> Stage:
    """One of STAGES, or one of the config's `measures`."""
    return _measure(name, measures[name]) if name in measures else STAGES[name]


@cache
def _measure(name: str, file: str) -> Stage:
    return _analysis(name, Path(file), is_users=True)


def kind_of(folder: str) -> str:
    """MODEL, IMPORTED, COMPARED, FITTED or TIMED."""
    for kind in (MODEL, IMPORTED, COMPARED, FITTED):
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
