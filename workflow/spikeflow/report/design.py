"""What was run, in a few sentences."""

from pathlib import Path

from spikeflow.basics.amounts import as_count
from spikeflow.figures.parameters import AXIS, varying_axes, worth_stating
from spikeflow.report.study import Study
from spikeflow.report.words import MODELS, listed, quoted, sentence, setting, span
from spikeflow.storage.schemas import AXIS_COLUMNS
from spikeflow.tables.headings import heading


def what_was_run(study: Study) -> list[str]:
    """The simulations, the observed graphs, the fit and the analyses: those that there are."""
    said = _simulations(study) if len(study.graphs) else ["No sweep was simulated."]
    if compared := study.config["compare"]:
        files = dict.fromkeys(quoted(Path(entry["file"]).name) for entry in compared.values())
        said.append(
            f"Measured {as_count(len(compared), 'observed graph')}, from {listed(files, most=3)}."
        )
    if len(fitted := study.fitted):
        models = [MODELS[model] for model in study.config["fit_models"]]
        said.append(
            f"Fitted the {listed(models)} model{'s' * (len(models) > 1)} to "
            f"{as_count(fitted.group.nunique(), 'data set')}."
        )
    added = [name.replace("_", " ") for name in study.analyses]
    added += [f"the study's own measure {quoted(name)}" for name in study.measures]
    return said + [f"Further analyses: {listed(added)}."] * bool(added)


def parameters(study: Study) -> dict[str, str]:
    """The values of each axis that applies to some run."""
    return {heading(axis): said for axis in AXIS if (said := setting(study.graphs, axis))}


def _simulations(study: Study) -> list[str]:
    graphs = study.graphs
    points = len(graphs.drop_duplicates(AXIS_COLUMNS.names))
    places = ["generated networks"] * bool(graphs.network.isna().any())
    places += map(quoted, graphs.network.dropna().unique())
    said = [
        f"{as_count(len(study.runs), 'run')} of the spike-flow model on {listed(places, most=3)}, "
        f"with {span(graphs.neurons)} neurons, gave {as_count(len(graphs), 'graph')}: "
        f"{as_count(points, 'point')} with {as_count(study.config['replicates'], 'replicate')}"
        f"{' each' * (points > 1)}."
    ]
    swept = varying_axes(graphs)
    stated = {"geometry", "threshold", *worth_stating(graphs)}
    for label, axes in (("swept", swept), ("fixed", [a for a in AXIS if a in stated - {*swept}])):
        values = [
            f"{heading(axis)} = {setting(graphs, axis)}"
            for axis in axes
            if graphs[axis].notna().any()
        ]
        if values:
            said.append(sentence(f"{label}: {'; '.join(values)}"))
    return said
