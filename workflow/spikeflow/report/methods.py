"""methods.md: a study's Methods, with its own parameters and only the references that it needs."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.compute as pc

from spikeflow.basics.amounts import as_count
from spikeflow.basics.model import MAX_ITERATIONS_PER_CHARGE
from spikeflow.figures.parameters import ordered_values, varying_axes
from spikeflow.report.findings import endings
from spikeflow.report.fit import parameter_symbol
from spikeflow.report.methods_analyses import ANALYSES
from spikeflow.report.references import cited_in
from spikeflow.report.study import Study
from spikeflow.report.words import choices, listed, quoted, setting, some_of, span
from spikeflow.tables.text import for_markdown

_PLACES = {
    "sphere": "on the surface of a sphere of radius R",
    "ball": "in a ball of radius R",
    "cube": "in a cube of side 2R",
    "disc": "in a disc of radius R",
    "square": "in a square of side 2R",
    "circle": "on a circle of radius R",
}
_EXTENTS = {"circle": "length", "ball": "volume", "cube": "volume"}
_MOST_FILES = 4
_DRAWN = "drawn at random"
_WEIGHTS = {
    "given": "those of the file",
    "drawn": _DRAWN,
    "signed": "the magnitudes in the file, with random signs",
    None: f"those of the file or, if it has none, {_DRAWN}",
}
_MODELS = {
    "spike_flow": "the spike-flow model, cut to its synapses of greatest flow",
    "thinned": "the structural network of the spike-flow model (Piersa 2011), thinned at random",
    "spatial": "a spatial model, which draws edges one by one with weight d^η, where d is their "
    "length",
    "matching": "a matching model, which draws edges one by one with weight d^η (K + 10⁻⁵)^γ, "
    "where d is their length and K is twice the pair's common neighbours so far over the sum of "
    "their degrees",
}
# The SHA-256 of the matrices that `spikeflow example fmri` writes.
_EXAMPLE_FMRI = {
    "92e4f1c88ad776f86e49493b49266bef05923818d17076fae6e4f11020a4b882",
    "070ca2e26074dd6dfadaf0b01cd186c0e44301c823c3aae171c2eb418d4bf551",
    "17a9df3e974b5d111de08a0a28f4f88f0a89ad6ae181b9b4084e31a8dcd6f4c0",
    "ec63e436c62e0aa6fcb620f9d057ec12ac57286f3f2342b1ea550f55f52b5ba3",
}


def methods_text(study: Study) -> str:
    """The whole file."""
    simulated = len(study.graphs) > 0
    paragraphs = [
        [*_networks(study), *_dynamics(study), *_design(study)] if simulated else [],
        [*_observed(study), *_measures(study)],
        _fit(study) if len(study.fitted) else [],
        [*_analyses(study), _software(study)],
    ]
    text = "\n\n".join(filter(None, map(" ".join, paragraphs)))
    references = cited_in(text, study.description["spikeflow"])
    return f"# Methods\n\n{text}\n\n## References\n\n" + "".join(f"- {r}\n" for r in references)


def _names(paths: Iterable[str]) -> str:
    """A paper names files without their folders."""
    names = [for_markdown(quoted(Path(path).name)) for path in dict.fromkeys(paths)]
    if len(names) > _MOST_FILES or len(set(names)) < len(names):
        return f"{len(names):,} files, such as {names[0]}"
    return listed(names)


def _networks(study: Study) -> Iterator[str]:
    runs, entries = study.runs, study.config["networks"]
    yield "We simulated the spike-flow model (Piersa 2011)."
    if len(generated := runs[runs.network.isna()]):
        yield _placement(generated)
    if len(placed := runs[runs.scale.notna()]):
        files = _names(entries[name]["file"] for name in placed.network.unique())
        yield (
            f"{'In further networks, neurons' if len(generated) else 'Neurons'} stood at the "
            f"coordinates in {files} ({span(placed.neurons)} neurons), with distances divided by a "
            f"scale of {setting(placed, 'scale')} in the unit of those coordinates."
        )
    if len(wired := runs[runs.law.notna()]):
        yield from _wiring(wired)
    draws = len(wired) > 0
    if len(read := runs[runs.law.isna()]):
        own = [entries[name] for name in read.network.unique()]
        weights = dict.fromkeys(_WEIGHTS[entry.get("weights")] for entry in own)
        merged = dict.fromkeys(entry.get("symmetrize", "sum") for entry in own)
        draws |= any(_DRAWN in each for each in weights)
        yield (
            f"{'Further networks' if len(wired) else 'The network' + 's' * (len(own) > 1)} "
            f"({span(read.neurons)} neurons, {span(read.synapses)} synapses) "
            f"{'were' if len(wired) or len(own) > 1 else 'was'} read from "
            f"{_names(entry['file'] for entry in own)} and taken as undirected, without "
            f"self-loops{_selection(own)}. Where the two directions of a pair differed, we took "
            f"their {listed(merged, 'or')}. Synaptic weights w were {'; or '.join(weights)}."
        )
    if draws:
        yield (
            f"{'All drawn' if len(read) else 'Synaptic'} weights w came from a normal "
            f"distribution with mean {setting(runs, 'weight_mean')} and standard deviation "
            f"{setting(runs, 'weight_sd')}."
        )


def _placement(runs: pd.DataFrame) -> str:
    shapes = ordered_values(runs, "geometry")
    extent = listed(dict.fromkeys(_EXTENTS.get(shape, "area") for shape in shapes), "or")
    numbers = []
    if density := setting(runs, "density"):
        numbers.append(f"Poisson-distributed with a mean of {density} per unit {extent}")
    if count := setting(runs, "neuron_count"):
        numbers.append(f"fixed at {count}")
    return (
        f"Neurons were placed uniformly at random {listed(map(_PLACES.__getitem__, shapes), 'or')}"
        f", with R = {setting(runs, 'radius')}. Their number was {', or '.join(numbers)}"
        + f", which gave {span(runs.neurons)} neurons" * bool(density)
        + "."
    )


def _wiring(runs: pd.DataFrame) -> Iterator[str]:
    laws = []
    if alpha := setting(runs, "alpha"):
        laws.append(f"d^α (α = {alpha})")
    if length := setting(runs, "decay_length"):
        laws.append(f"exp(−(d − 1)/λ) (λ = {length})")
    yield (
        "Each pair of neurons at Euclidean distance d was joined independently by an undirected "
        f"synapse, with probability 1 if d < 1 and otherwise {' or '.join(laws)}."
    )
    if (runs.alpha >= 0).any():
        yield (
            "At α ≥ 0 every pair is joined, which is the mean-field model "
            "(Piękniewski and Schreiber 2008)."
        )


def _dynamics(study: Study) -> Iterator[str]:
    runs = study.runs
    charge = f"Each neuron started with a charge σ of {setting(runs, 'charge')} units"
    if runs.charge_sd.any():
        charge = (
            "Each neuron's initial charge σ was the rounded absolute value of a normal draw with "
            f"mean {setting(runs, 'charge')} and standard deviation {setting(runs, 'charge_sd')}"
        )
    yield f"{charge}, and the energy E was the sum of w·|σ(u) − σ(v)| over all synapses."
    yield (
        "In each iteration, an ordered pair (u, v) was picked uniformly among those with a synapse "
        "and σ(u) ≥ 1, and one unit moved from u to v with the Metropolis probability "
        f"min(1, exp(−βΔE)), at inverse temperature β = {setting(runs, 'beta')}."
    )
    ends, is_open = [], runs.iterations == "frozen"
    if counts := setting(runs[~is_open], "iterations"):
        ends.append(f"for {counts} iterations")
    if is_open.any():
        ends.append(
            "until they froze, that is, until no move lowered the energy and an iteration's chance "
            f"of acceptance was below 1%, but for at most {MAX_ITERATIONS_PER_CHARGE:,} iterations "
            "per unit of total charge"
        )
    yield f"Runs continued {', or '.join(ends)}."
    if is_open.any() or (runs.transfers == 0).any():
        yield endings(study)


def _design(study: Study) -> Iterator[str]:
    graphs, replicates, cuts = study.graphs, study.config["replicates"], []
    if threshold := setting(graphs, "threshold"):
        cuts.append(f"whose flow reached the threshold θ = {threshold}")
    if keep := setting(graphs, "keep"):
        cuts.append(
            f"of greatest flow, up to an edge density of {keep}, with ties broken at random"
        )
    yield (
        "A synapse's flow is the number of units that it carried in both directions together. The "
        f"spike-flow graph had all neurons as nodes, and as edges the synapses "
        f"{', or those '.join(cuts)}."
    )
    subject = "Each combination of these settings" if varying_axes(study.runs) else "Each network"
    if not varying_axes(study.runs) and study.runs.network.nunique(dropna=False) == 1:
        subject = "The model"
    if study.config.get("extra_networks"):
        subject = "Not every combination of these settings was used. Each of those in the tables"
    said = f"{subject} was run " + {1: "once", 2: "twice"}.get(replicates, f"{replicates:,} times")
    if replicates > 1 and study.config["fixed_network"]:
        said += " on the same synapses and weights, so that only the dynamics varied"
    elif replicates > 1:
        said += ", with all that is random in the network and the dynamics drawn anew"
    yield f"{said}."


def _selection(entries: list[dict[str, Any]]) -> str:
    """Which weights of the user's files became edges."""
    weight = "absolute weight" if all(entry.get("absolute") for entry in entries) else "weight"
    if weight == "weight" and any(entry.get("absolute") for entry in entries):
        weight = "weight (for some files, absolute weight)"
    rules = [
        f"{words} {choices(sorted(values))}"
        for key, words in (
            ("keep", f"of greatest {weight}, up to an edge density of"),
            ("threshold", f"whose {weight} was at least"),
        )
        if (values := {entry[key] for entry in entries if entry.get(key) is not None})
    ]
    if not rules:
        return ""
    cut = all(entry.keys() & {"keep", "threshold"} for entry in entries)
    return f"; {'' if cut else 'for some, '}we kept the pairs {', or those '.join(rules)}"


def _observed(study: Study) -> Iterator[str]:
    if entries := list(study.config["compare"].values()):
        graphs = study.observed
        nodes = f" of {span(graphs.neurons)} nodes" if len(graphs) else ""
        yield (
            f"We read {as_count(len(entries), 'observed graph')}{nodes} from "
            f"{_names(entry['file'] for entry in entries)}, as undirected and unweighted, without "
            f"self-loops{_selection(entries)}."
        )
    if _EXAMPLE_FMRI & set(study.description["files"].values()):
        yield (
            "The resting-state fMRI data are group-mean correlation matrices from the Human "
            "Connectome Project (WU-Minn Consortium), on the parcellation of Schaefer et al. 2018, "
            "as distributed with BrainSpace (Vos de Wael et al. 2020)."
        )


def _measures(study: Study) -> Iterator[str]:
    is_exact = [*study.graphs.paths_exact, *study.observed.paths_exact]
    if not is_exact:
        return
    said = "Shortest paths were found by breadth-first search (Then et al. 2014)"
    if sampled := is_exact.count(False):
        yield (
            f"{said}. In {some_of(sampled, len(is_exact), 'graph')} (those of over "
            f"{study.config['exact_paths_up_to']:,} nodes), the sources were a uniform sample, "
            "sized to aim at a 95% interval of "
            f"±{100 * study.config['path_precision']:g}% for the average, and the diameter was "
            "reported only where its lower and upper bounds met."
            + " In the others, every node was a source."
            * (sampled < len(is_exact))
        )
    else:
        yield f"{said} from every node, and so are exact."
    yield (
        "The average path length and the diameter are over reachable pairs of distinct nodes. "
        "Clustering is the mean of the local coefficient over all nodes, taken as 0 below degree 2."
    )
    if study.rows("table1"):
        yield (
            "For comparison with Piersa 2011, closed clustering counts each node as its own "
            "neighbour."
        )
    if len(study.graphs) and study.config["replicates"] > 1:
        yield "Tables give means over replicates, with Student's 95% confidence intervals."


def _fit(study: Study) -> list[str]:
    config, fitted = study.config, study.fitted
    models = [f"{_MODELS[model]} ({_grid(study, model)})" for model in config["fit_models"]]
    if len(models) > 1:
        models = [f"({place}) {model}" for place, model in enumerate(models, 1)]
    atlases = _names(atlas["source"]["file"] for atlas in config["fit"].values())
    said = [
        f"We fitted the following to the observed graphs by grid search, with "
        f"nodes at the coordinates in {atlases} and as many edges as were observed: "
        f"{'; '.join(models)}.",
        "The score was the KS energy (Betzel et al. 2016): the greatest of the two-sample "
        "Kolmogorov–Smirnov statistics of degree, clustering, betweenness (Brandes 2001) and "
        "Euclidean edge length.",
        "Each model's best point was that of lowest mean energy"
        + ", for each subject and on average over each group" * bool((fitted.subjects > 1).any())
        + f". To avoid the bias of that choice, we report the mean of {config['fresh_runs']} "
        "fresh runs at that point, with Student's 95% interval, which covers only the randomness "
        "of the model.",
    ]
    groups = [group for atlas in config["fit"].values() for group in atlas["groups"].values()]
    if held := [config["compare"][name]["file"] for group in groups for name in group["holdout"]]:
        said.append(
            f"The same runs were scored against held-out graphs from {_names(held)}, which took no "
            "part in the search."
        )
    for flagged, words in (
        (fitted.at_edge.notna(), "The best point lay on the edge of the grid"),
        (fitted.enough_edges.eq(False), "A fresh run had fewer edges than were observed"),
    ):
        if flagged.any():
            said.append(f"{words} in {some_of(flagged.sum(), len(fitted), 'fit')}.")
    return said


def _grid(study: Study, model: str) -> str:
    config = study.config
    grid = dict(config["fit_models"][model])
    replicates = grid.pop("replicates", config["replicates"])
    if model == "spike_flow":
        return f"the settings above; {as_count(replicates, 'run')} per point"
    if model == "thinned":
        laws = {"power": "alpha", "exponential": "decay_length"}
        axes = ["scale", *(laws[law] for law in config["law"])]
        grid = {axis: grid.get(axis, config[axis]) for axis in axes}
    said = [f"{parameter_symbol(name)} = {choices(values)}" for name, values in grid.items()]
    return "; ".join([*said, f"{as_count(replicates, 'run')} per point"])


def _analyses(study: Study) -> Iterator[str]:
    for name in study.analyses:
        yield ANALYSES[name]
        if name == "betweenness" and study.table(name, ["exact"], ~pc.field("exact")):
            yield (
                "In large graphs it was estimated from a sample of sources (Brandes and Pich 2007)."
            )
    if study.measures:
        files = _names(study.measures.values())
        yield f"Further measures were computed by our own code, in {files}."


def _software(study: Study) -> str:
    versions = study.description.get("versions", {})
    others = [f"{name} {version}" for name, version in versions.items() if name != "spikeflow"]
    return (
        f"All results were computed with {study.software}"
        + f" ({for_markdown(', '.join(others))})" * bool(others)
        + f", with every random stream derived from the seed {study.config['seed']}."
    )
