"""Gather the files of each point into rows."""

import re
from pathlib import Path
from typing import Any

from spikeflow.measures.columns import edge_density
from spikeflow.storage.parquet import provenance, read, row_count
from spikeflow.sweep.points import GRAPH, NETWORK, RUN, Point, folder_of, point_of, stream_seed

Row = dict[str, Any]
_STAGES = {
    NETWORK: ("generate", "import_network"),
    RUN: ("simulate",),
    GRAPH: ("extract", "path_lengths", "diameter", "clustering"),
}


def graph_row(folder: Path) -> Row:
    """The measures of a spike-flow graph or a compared graph."""
    neurons, edges = (
        provenance(folder / "graph.parquet")["neurons"],
        row_count(folder / "graph.parquet"),
    )
    row = {"neurons": neurons, "edges": edges, "edge_density": edge_density(neurons, edges)}
    for stem in ("paths", "diameter", "clustering"):
        row |= read(folder / f"{stem}.parquet").to_pylist()[0]
    return row


def run_row(results: Path, point: Point) -> Row:
    """A row of the runs table."""
    network, run, graph = (folder_of(point, depth) for depth in (NETWORK, RUN, GRAPH))
    row = (
        point
        | graph_row(results / graph)
        | read(results / run / "snapshots.parquet").to_pylist()[-1]
    )
    return row | {
        "synapses": row_count(results / network / "synapses.parquet"),
        "flow_synapses": row["edges"],
        "network_seed": stream_seed(network),
        "run_seed": stream_seed(run),
        "folder": graph,
    }


def length_rows(results: Path, run: Row) -> list[Row]:
    """A run's distribution. `share` is of all N² ordered pairs, the unreachable ones included."""
    return [
        run | row | {"share": row["pairs"] / run["neurons"] ** 2 if run["neurons"] else None}
        for row in read(results / run["folder"] / "lengths.parquet").to_pylist()
    ]


def timing_rows(results: Path, points: list[Point]) -> list[Row]:
    """From the last line of each log. Snakemake's benchmarks sample memory, and miss peaks."""
    rows = []
    for depth, stages in _STAGES.items():
        for folder in dict.fromkeys(folder_of(point, depth) for point in points):
            for stage in stages:
                log = results / "logs" / folder / f"{stage}.log"
                if log.exists():
                    usage = re.findall(
                        r"(\w+)=([\d.]+)", log.read_text("utf-8").rpartition("done: ")[2]
                    )
                    rows.append(
                        point_of(folder) | {"stage": stage} | {k: float(v) for k, v in usage}
                    )
    return rows
