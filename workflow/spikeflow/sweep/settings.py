"""Every config key: the model's parameters, and the settings that are not axes of the sweep."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.limits import MAX_NEURONS
from spikeflow.basics.parameters import (
    AXES,
    FROM_ZERO,
    GENERATED,
    NETWORK,
    PATH_PRECISION,
    REPLICATES,
    SEED,
    Parameter,
    axes_of,
    one_of,
    whole,
)
from spikeflow.basics.values import YES_OR_NO, Kind, known_keys
from spikeflow.figures.style_file import read_style
from spikeflow.sweep.stages import STAGES

_FILES = Kind("files, each a path or a mapping with `file` and options")
_ANALYSES = one_of(*(name for name, stage in STAGES.items() if stage.is_analysis))
ANALYSES = Parameter("analyses", [], _ANALYSES, "analyses to add")
MEASURES = Parameter(
    "measures", [], Kind("Python files"), "your own measures, each a file with one function"
)
NETWORKS = Parameter("networks", [], _FILES, "your own networks, to simulate on")
COMPARE = Parameter("compare", [], _FILES, "your own graphs, to measure beside the model")
EXTRA_NETWORKS = Parameter(
    "extra_networks",
    [],
    Kind("mappings from axes of the network to values"),
    "generated networks beside every combination, such as one very large one",
)
FIT = Parameter("fit", [], _FILES, "observed graphs with their `coordinates`, to fit the model to")
FIT_MODELS = Parameter(
    "fit_models",
    {},
    Kind("a list of models, or a mapping from some to their grids"),
    "by default spike_flow, thinned, spatial and matching are all fitted",
)
STUDY = Parameter(
    "study",
    None,
    Kind("a name of up to 60 letters, digits, spaces and . _ + -"),
    "puts the tables and figures in results/studies/NAME/",
)
FIGURE_STYLE = Parameter(
    "figure_style", None, Kind("a Matplotlib style file"), "fonts, sizes and widths of your own"
)
FIGURE_FORMATS = Parameter(
    "figure_formats", ["png", "pdf"], one_of("png", "pdf", "svg"), "the files of each figure"
)
EXACT_PATHS_UP_TO = Parameter(
    "exact_paths_up_to",
    300_000,
    whole(0, MAX_NEURONS),
    "graphs with more neurons get their path lengths from a sample of sources",
)
SAMPLING = (EXACT_PATHS_UP_TO.name, PATH_PRECISION.name)
SINGLE_VALUES = (
    REPLICATES,
    SEED,
    Parameter(
        "fixed_network",
        False,
        YES_OR_NO,
        "true keeps a point's network and weights, so that replicates vary only the dynamics",
    ),
    Parameter("generate", True, YES_OR_NO, "false runs only your own files"),
    Parameter("fresh_runs", 10, whole(2, 1000), "new runs that score the best point of a fit"),
    EXACT_PATHS_UP_TO,
    PATH_PRECISION,
    Parameter("checkpoint_seconds", 60, FROM_ZERO, "how often a simulation saves its state"),
)
KEYS = (
    *(
        *AXES,
        *SINGLE_VALUES,
        EXTRA_NETWORKS,
        ANALYSES,
        MEASURES,
        NETWORKS,
        COMPARE,
        FIT,
        FIT_MODELS,
    ),
    *(FIGURE_STYLE, FIGURE_FORMATS, STUDY),
)


def extra_networks(given: Any) -> list[dict[str, Any]]:
    """Each mapping, with its values as they were given, once they are known to be right."""
    key, kinds = EXTRA_NETWORKS.name, {axis.name: axis.kind for axis in axes_of(NETWORK, GENERATED)}
    extras = []
    for item in given if isinstance(given, list | tuple) else [given] if given else []:
        if not isinstance(item, Mapping) or not item:
            raise InputError(
                f"{key}: {item!r} is not allowed; say what differs, as in {{radius: 90}}"
            )
        extras.append(known_keys(item, list(kinds), key))
        for name, values in extras[-1].items():
            kinds[name].many(f"{key}: {name}", values)
    return extras


def study_name(given: Any) -> str | None:
    """The name with its accents and spaces in one form, if it can be a folder's."""
    if given is None or given == "":
        return None
    if type(given) in (bool, float):  # 1.10 has become 1.1, and `no` False
        raise InputError(f"study: the name was read as {given}; put it in quotes")
    name = " ".join(unicodedata.normalize("NFC", str(given)).split())
    if not re.fullmatch(r"\w[\w .+-]{0,59}", name):
        raise InputError(f"study: {given!r} is not allowed; use {STUDY.kind.allowed}")
    return name


def style_file(given: Any) -> str | None:
    """The path, if the file is there and has no mistake."""
    if given is None or given == "":
        return None
    path = Path(str(given)).expanduser()
    if not path.is_file():
        raise InputError(f"figure_style: there is no file {given!r} (looked for {path.absolute()})")
    read_style(str(path))
    return str(path)


def precision_for(nodes: int, settings: Mapping[str, Any]) -> float | None:
    """The `precision` of paths that the config asks for on a graph of this size."""
    return float(settings["path_precision"]) if nodes > settings["exact_paths_up_to"] else None
