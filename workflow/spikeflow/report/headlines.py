"""The main result of each analysis."""

from collections.abc import Iterator
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from spikeflow.report.captions import figure_caption
from spikeflow.report.study import Study
from spikeflow.report.words import listed, number, quoted, span
from spikeflow.storage.schemas import POINT

_MOST_ROWS = 20_000_000  # a longer table would take too long to read
_MOST_COLUMNS = 3  # of a user's measure
_field = pc.field


class Headline(NamedTuple):
    """A column's range over some rows of a table, or else only its greatest value."""

    subject: str
    column: str
    where: pc.Expression | None = None
    suffix: str = ""  # of the table's name
    greatest: bool = False


def _after_removal(removal: str) -> pc.Expression:
    return (_field("removal") == removal) & (_field("removed_share") == 0.2)


_HEADLINES = {
    "small_world": [
        Headline("Against random graphs, σ", "sigma", _field("graph") == "random"),
        Headline(
            "Against the randomly thinned network, the ratio of clustering",
            "clustering_ratio",
            _field("graph") == "thinned",
        ),
    ],
    "directed": [Headline("The share of edges that are returned", "reciprocity")],
    "degrees": [
        Headline(
            f"The exponent of a power law fitted to the tail of {quantity.replace('_', ' ')}",
            "exponent",
            _field("quantity") == quantity,
        )
        for quantity in ("degree", "charge_received")
    ],
    "cores": [
        Headline(
            "The k of the deepest core", "k", _field("core_neurons") == _field("shell_neurons")
        )
    ],
    "assortativity": [Headline("The correlation of degrees across edges", "assortativity")],
    "spectrum": [Headline("The largest eigenvalue", "eigenvalue", _field("rank") == 1)],
    "resilience": [
        Headline(
            "With a fifth of the nodes removed at random, the giant component's share of all nodes",
            "giant_share",
            _after_removal("random"),
        ),
        Headline("With hubs removed first, it", "giant_share", _after_removal("hubs")),
    ],
    "betweenness": [
        Headline("A node's share of all shortest paths", "betweenness_share", greatest=True)
    ],
    "communities": [
        Headline("Mean modularity", "modularity", suffix="_summary"),
        Headline("After rewiring, it", "null_modularity", suffix="_summary"),
    ],
    "rich_club": [
        Headline(
            "For clubs of ten nodes or more, the coefficient over that of rewired graphs",
            "normalised",
            _field("nodes") >= 10,
        )
    ],
    "hubs": [
        Headline(
            "The rank correlation of charge received between two runs",
            "stability",
            suffix="_summary",
        ),
        Headline("Its rank correlation with degree", "degree_spearman_single", suffix="_summary"),
    ],
    "percolation": [
        Headline(
            "The mean θ at which the largest component falls below half of the neurons",
            "half_threshold",
            suffix="_summary",
        ),
        Headline(
            "The mean θ at which the susceptibility peaks", "critical_threshold", suffix="_summary"
        ),
    ],
}


def headlines(study: Study) -> Iterator[tuple[str, str]]:
    """A title and some sentences for each analysis and own measure; none if nothing is known."""
    for name in (*study.analyses, *study.measures):
        if name == "growth":
            said = [_growth(study)]
        else:
            own = _of_measure(study, name) if name in study.measures else _HEADLINES.get(name, [])
            said = [_stated(study, name + headline.suffix, headline) for headline in own]
        yield figure_caption(name).title, " ".join(filter(None, said))


def _of_measure(study: Study, name: str) -> list[Headline]:
    own = list(pq.read_schema(study.file(name)))[len(POINT) :]
    numbers = [field.name for field in own if pa.types.is_floating(field.type)]
    return [Headline(f"The value of {quoted(each)}", each) for each in numbers[:_MOST_COLUMNS]]


def _stated(study: Study, stem: str, headline: Headline) -> str:
    if not 0 < study.rows(stem) <= _MOST_ROWS:
        return ""
    # Not by the reader's own choice of columns, which takes a dot in a name for a path.
    if headline.where is None:
        table = pq.ParquetFile(study.file(stem)).read(["seed", headline.column])
    else:
        table = study.table(stem, ["seed", headline.column], headline.where)
    values, simulated = table[headline.column], table["seed"].is_valid()
    parts = []
    for graphs, rows in (("spike-flow", simulated), ("observed", pc.invert(simulated))):
        known = values.filter(pc.and_(rows, pc.is_finite(values))).to_numpy()
        if len(known):
            said = f"at most {number(known.max())}" if headline.greatest else span(known)
            parts.append(said + f" in the {graphs} graphs" * bool(study.config["compare"]))
    return f"{headline.subject} is {', and '.join(parts)}." if parts else ""


def _growth(study: Study) -> str:
    first_law = study.table("growth", ["verdict"], _field("growth_law") == "logarithm")
    assert first_law is not None
    verdicts = first_law["verdict"].to_pandas().value_counts()
    said = listed(f"{quoted(law.replace('_', ' '))} for {n}" for law, n in verdicts.items())
    return (
        f"Of {verdicts.sum()} series of sizes, the verdict on the law that the average path "
        f"length follows is {said}. It describes the sizes fitted, and not the limit."
    )
