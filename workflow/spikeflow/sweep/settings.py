"""Every config key: the model's parameters, and the settings that are not axes of the sweep."""

from spikeflow.basics.limits import MAX_NEURONS
from spikeflow.basics.parameters import (
    AXES,
    FROM_ZERO,
    PATH_PRECISION,
    REPLICATES,
    SEED,
    Parameter,
    one_of,
    whole,
)
from spikeflow.basics.values import YES_OR_NO, Kind

# Each is a module in spikeflow.analyses, and is done for every run or for every graph.
RUN_ANALYSES = ("evolution",)
GRAPH_ANALYSES = (
    "small_world",
    "directed",
    "degrees",
    "cores",
    "assortativity",
    "spectrum",
    "resilience",
)

_FILES = Kind("files, each a path or a mapping with `file` and options")
ANALYSES = Parameter("analyses", [], one_of(*GRAPH_ANALYSES, *RUN_ANALYSES), "analyses to add")
NETWORKS = Parameter("networks", [], _FILES, "your own networks, to simulate on")
COMPARE = Parameter("compare", [], _FILES, "your own graphs, to measure beside the model")
EXACT_PATHS_UP_TO = Parameter(
    "exact_paths_up_to",
    300_000,
    whole(0, MAX_NEURONS),
    "graphs with more neurons get their path lengths from a sample of sources",
)
SINGLE_VALUES = (
    REPLICATES,
    SEED,
    Parameter("generate", True, YES_OR_NO, "false runs only your own `networks`"),
    EXACT_PATHS_UP_TO,
    PATH_PRECISION,
    Parameter("checkpoint_seconds", 60, FROM_ZERO, "how often a simulation saves its state"),
)
KEYS = (*AXES, *SINGLE_VALUES, ANALYSES, NETWORKS, COMPARE)
