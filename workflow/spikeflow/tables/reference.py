"""The manual's page of columns: `python -m spikeflow.tables.reference > docs/columns.md`."""

from collections.abc import Iterator
from importlib import import_module

import pyarrow as pa

from spikeflow.storage import schemas
from spikeflow.tables.communities import SUMMARY as COMMUNITIES_SUMMARY
from spikeflow.tables.growth import GROWTH
from spikeflow.tables.hubs import HUBS
from spikeflow.tables.hubs import SUMMARY as HUBS_SUMMARY
from spikeflow.tables.meanings import SHARED, meaning_of
from spikeflow.tables.percolation import SUMMARY as PERCOLATION_SUMMARY

Tables = dict[str, tuple[pa.Schema, str]]  # by name: the schema, and what has a row


def _analysis(name: str, rows: str) -> Tables:
    own = import_module(f"spikeflow.analyses.{name}").COLUMNS
    return {name: (_at_point(own), rows)}


def _at_point(own: pa.Schema) -> pa.Schema:
    return pa.schema([*schemas.POINT, *(field for field in own if field not in schemas.POINT)])


_MEANS = "each point, with means over its replicates"
SECTIONS: dict[str, Tables] = {
    "Tables of a sweep": {
        "runs": (schemas.RUNS, "each spike-flow graph, with its network and the end of its run"),
        "path_lengths": (schemas.PATH_LENGTHS, "each graph and path length"),
        "summary": (schemas.SUMMARY, "each point and measure"),
        "table1": (schemas.TABLE1, "each row of the paper's Table 1, with means over replicates"),
        "claims": (schemas.CLAIMS, "each claim of the paper"),
        "comparison": (schemas.COMPARISON, "each compared graph, and then each of the model's"),
        "timings": (schemas.TIMINGS, "each point and stage"),
        "scaling": (schemas.SCALING, "each timed stage and number of threads"),
    },
    "Tables of a fit": {
        "fit": (schemas.FIT, "each observed graph, model, point of its grid and replicate"),
        "fit_best": (schemas.FIT_BEST, "each model's best point for each observed graph and group"),
        "fit_distributions": (schemas.FIT_DISTRIBUTIONS, "each quantile of each distribution"),
    },
    "Tables of the analyses": {
        **_analysis("small_world", "each graph, and for each of its nulls"),
        **_analysis("directed", "each value of each quantity in each graph"),
        **_analysis("degrees", "each value of each quantity in each graph"),
        **_analysis("cores", "each graph and k"),
        **_analysis("assortativity", "each graph and degree"),
        **_analysis("spectrum", "each leading eigenvalue of each graph"),
        **_analysis("resilience", "each graph, order of removal and share removed"),
        **_analysis("evolution", "each snapshot of each run"),
        **_analysis("betweenness", "each node of each graph"),
        **_analysis("communities", "each node of each graph"),
        "communities_summary": (_at_point(COMMUNITIES_SUMMARY), _MEANS),
        **_analysis("rich_club", "each graph, and each k whose club has two nodes or more"),
        "hubs": (_at_point(HUBS), "each node of each point, or of each replicate if nodes differ"),
        "hubs_summary": (_at_point(HUBS_SUMMARY), "each point"),
        **_analysis("percolation", "each run and threshold scanned"),
        "percolation_summary": (_at_point(PERCOLATION_SUMMARY), _MEANS),
        "growth": (GROWTH, "each series of sizes and law"),
    },
    "Files of one run": {
        "neurons": (schemas.NEURONS, "each neuron, in the order of their numbers"),
        "synapses": (schemas.SYNAPSES, "each synapse"),
        "flow": (schemas.FLOW, "each synapse"),
        "charges": (schemas.CHARGES, "each neuron"),
        "snapshots": (schemas.SNAPSHOTS, "each snapshot, of which the last is the end of the run"),
        "graph": (schemas.EDGES, "each edge"),
        "directions": (schemas.DIRECTIONS, "each directed edge of a compared graph"),
        "lengths": (schemas.LENGTHS, "each path length"),
        "eccentricity": (schemas.ECCENTRICITY, "each node"),
        "paths": (schemas.PATHS, "the graph"),
        "diameter": (schemas.DIAMETER, "the graph"),
        "triangles": (schemas.TRIANGLES, "each node"),
        "clustering": (schemas.CLUSTERING, "the graph"),
    },
}
_OPENING = """\
<!-- Made from tables/meanings.py by: python -m spikeflow.tables.reference > docs/columns.md -->

# Columns

This page lists every column of every table, with its type in the Parquet file and its meaning.
[Outputs](outputs.md) says where the tables are, and [the model](model.md) defines the terms.
A value that is undefined, such as the path length of a graph without edges, is missing.

## The point

These columns say which point of the sweep a row belongs to, and most tables have them. A parameter
that does not apply is missing, as `radius` is for one of your networks, or `replicate` in a row
about all replicates. `iterations` is text, since it can be `frozen`.
"""


def columns_page() -> str:
    """The page, as Markdown."""
    lines = [_OPENING, *_listing("runs", list(schemas.POINT))]
    for title, tables in SECTIONS.items():
        lines.append(f"## {title}\n")
        for name, (schema, rows) in tables.items():
            lines += [f"### `{name}`\n", *_described(name, schema, rows)]
    return "\n".join(lines)


def _described(name: str, schema: pa.Schema, rows: str) -> Iterator[str]:
    """The point's columns are not repeated, unless they mean something else here."""
    point = schemas.POINT
    shared = [f for f in schema if f in point and meaning_of(name, f.name) == SHARED[f.name]]
    yield f"There is a row for {rows}."
    if shared:
        lacking = ", ".join(f"`{each}`" for each in point.names if each not in schema.names)
        yield f"It has the columns of [the point](#the-point){lacking and ' except '}{lacking}."
    yield ""
    yield from _listing(name, [field for field in schema if field not in shared])


def _listing(table: str, fields: list[pa.Field]) -> Iterator[str]:
    yield "| Column | Type | Meaning |\n|---|---|---|"
    for field in fields:
        yield f"| `{field.name}` | {field.type} | {meaning_of(table, field.name)} |"
    yield ""


if __name__ == "__main__":
    print(columns_page(), end="")
