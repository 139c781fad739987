"""What came out, in sentences that are computed from the tables."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd
import pyarrow.compute as pc

from spikeflow.basics.amounts import as_count
from spikeflow.report.fit import rankings
from spikeflow.report.headlines import headlines
from spikeflow.report.study import Study
from spikeflow.report.trends import how_compared, range_and_trends
from spikeflow.report.words import listed, number, quoted, sentence, some_of, span
from spikeflow.tables.claims import DIFFERS, NOT_COVERED, headline
from spikeflow.tables.text import visible

_MAIN = {
    "average_path_length": "average path length",
    "diameter": "diameter",
    "clustering": "clustering coefficient",
}
_ENDINGS = {
    "frozen": "froze",
    "iterations": "stopped at the set number of iterations",
    "limit": "reached the limit on iterations without freezing",
}
_KS_ENERGY = (
    "The KS energy is the greatest distance between a model's and the data's distributions of "
    "degree, clustering, betweenness and edge length. It runs from 0 to 1, and lower is better."
)


class Finding(NamedTuple):
    """Some sentences on one topic, and what to know in reading them."""

    topic: str
    sentences: list[str]
    note: str = ""


def findings(study: Study) -> list[Finding]:
    """Each topic on which the study has something to say."""
    found = [
        Finding("Fit", rankings(study), _KS_ENERGY),
        _main_measures(study),
        Finding("Runs", [" ".join([endings(study), *_cautions(study.graphs)]).strip()]),
        Finding("The paper's claims", [_tally(study)]),
        Finding("Observed graphs", [_observed(study.observed)]),
        *(Finding(visible(topic), [said]) for topic, said in headlines(study)),
    ]
    return [finding for finding in found if any(finding.sentences)]


def endings(study: Study) -> str:
    """How the runs ended, and how many never moved."""
    runs, said = study.runs, []
    for reason, words in _ENDINGS.items():
        if len(own := runs[runs.stop_reason == reason]):
            after = f" after {span(own.iterations_run)} iterations" * (reason == "frozen")
            said.append(f"{some_of(len(own), len(runs), 'run')} {words}{after}")
    if still := (runs.transfers == 0).sum():
        said.append(f"{some_of(still, len(runs), 'run')} moved no charge")
    return sentence("; ".join(said)) if said else ""


def _main_measures(study: Study) -> Finding:
    summary = study.table("summary", where=pc.field("measure").isin(list(_MAIN)))
    if summary is None:
        return Finding("", [])
    points = summary.to_pandas()
    said = [range_and_trends(points[points.measure == key], name) for key, name in _MAIN.items()]
    return Finding("Spike-flow graphs", said, how_compared(points))


def _cautions(graphs: pd.DataFrame) -> Iterator[str]:
    least = 100 * graphs.reachable_share.min()
    for flagged, words in (
        (
            graphs.components > 1,
            "had more than one component, so paths are between reachable pairs only "
            f"({number(least)}% of all pairs at the least)",
        ),
        (graphs.enough_edges.eq(False), "had fewer edges than were to be kept"),
        (graphs.paths_exact.eq(False), "had path lengths estimated from a sample of sources"),
    ):
        if flagged.any():
            yield sentence(f"{some_of(flagged.sum(), len(graphs), 'graph')} {words}")


def _tally(study: Study) -> str:
    claims = study.table("claims")
    rows = [] if claims is None else claims.to_pylist()
    if all(row["verdict"] == NOT_COVERED for row in rows):
        return ""
    differing = [
        quoted(row["claim"].partition(" (measured")[0]) for row in rows if row["verdict"] == DIFFERS
    ]
    return headline(rows) + f" The sweep does not bear out {listed(differing, most=3)}." * bool(
        differing
    )


def _observed(graphs: pd.DataFrame) -> str:
    if graphs.empty:
        return ""
    names = {"edge_density": "edge density"} | _MAIN
    values = [
        f"{name} {span(graphs[key])}" for key, name in names.items() if graphs[key].notna().any()
    ]
    return (
        f"{as_count(len(graphs), 'graph')} of {span(graphs.neurons)} nodes"
        + f", with {listed(values)}" * bool(values)
        + "."
    )
