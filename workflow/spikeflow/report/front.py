"""The first screen of a study's page, as plain text for Snakemake's report."""

from pathlib import Path

from spikeflow.report.design import what_was_run
from spikeflow.report.findings import findings
from spikeflow.report.references import citation
from spikeflow.report.study import Study


def front_page(home: Path) -> list[tuple[str, str]]:
    """Each topic with its sentences."""
    study = Study(home)
    return [
        (study.software, f"Seed {study.config['seed']}."),
        ("What was run", " ".join(what_was_run(study))),
        *((each.topic, " ".join([*each.sentences, each.note])) for each in findings(study)),
        ("Please cite", citation(study.description["spikeflow"])),
    ]
