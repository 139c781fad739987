"""Gather the files of each point into rows, a stretch of points at a time."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import Row, conformed, table_of
from spikeflow.basics.parameters import NETWORK, RUN
from spikeflow.graph.threshold import edges_to_keep
from spikeflow.jobs.timings import latest_usage
from spikeflow.measures.columns import edge_density
from spikeflow.storage.parquet import provenance, read
from spikeflow.storage.schemas import POINT, RUNS, TIMINGS
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.points import Point, compared_folder, folder_at, folder_of, stream_seed
from spikeflow.sweep.stages import CORE, Stage

_POINTS_AT_ONCE = 1000
_ROWS_AT_ONCE = 200_000


def graph_row(folder: str) -> Row:
    """The measures of a spike-flow graph or a compared graph."""
    record = provenance(f"{folder}/graph.parquet")
    neurons, edges = record["neurons"], record["rows"]
    row = {"neurons": neurons, "edges": edges, "edge_density": edge_density(neurons, edges)}
    for stem in ("paths", "diameter", "clustering"):
        row |= read(f"{folder}/{stem}.parquet").to_pylist()[0]
    return row


def runs_table(results: Path, sweep: Sweep) -> pa.Table:
    """A row for each spike-flow graph."""

    @lru_cache(sweep.config["replicates"])  # a run's graphs are that many rows apart
    def of_run(run: str) -> Row:
        network = folder_at(run, NETWORK)
        return read(f"{results}/{run}/snapshots.parquet")[-1:].to_pylist()[0] | {
            "synapses": provenance(f"{results}/{network}/synapses.parquet")["rows"],
            "network_seed": stream_seed(network),
            "run_seed": stream_seed(run),
        }

    def row_of(point: Point) -> Row:
        folder = folder_of(point)
        row = point | graph_row(f"{results}/{folder}") | of_run(folder_at(folder, RUN))
        if point["keep"]:
            row["enough_edges"] = row["edges"] == edges_to_keep(point["keep"], row["neurons"])
        return row | {"flow_synapses": row["edges"], "folder": folder}

    parts = (table_of(RUNS, list(map(row_of, each))) for each in _stretches(sweep.points()))
    return pa.concat_tables([RUNS.empty_table(), *parts])


def stacked(
    results: Path, stem: str, points: pa.Table, folders: list[str], schema: pa.Schema | None = None
) -> Iterator[pa.Table]:
    """A file of each folder, with that folder's row of `points` before each of its rows. With a
    `schema`, a column that a file lacks is missing there."""
    tables, first, rows = [], 0, 0
    for last, folder in enumerate(folders, 1):
        table = read(f"{results}/{folder}/{stem}.parquet")
        tables.append(table if schema is None else conformed(table, schema))
        rows += len(table)
        if rows >= _ROWS_AT_ONCE or len(tables) == _POINTS_AT_ONCE or last == len(folders):
            yield beside(points[first:last], tables)
            tables, first, rows = [], last, 0


def beside(points: pa.Table, tables: list[pa.Table]) -> pa.Table:
    """The tables, one below the other, each with its row of `points` before each of its rows."""
    own = pa.concat_tables(tables).combine_chunks()
    shared = points.take(np.arange(len(tables)).repeat([len(each) for each in tables]))
    return pa.table([*shared.columns, *own.columns], shared.column_names + own.column_names)


def points_at(sweep: Sweep, stage: Stage) -> tuple[pa.Table, list[str]]:
    """The networks, runs or graphs that a stage works on, and the folder of each."""
    points = ((point, folder_of(point, stage.level)) for point in sweep.points(stage.level))
    compared = (({"network": name}, compared_folder(name)) for name in sweep.config["compare"])
    kinds = tuple(stage.reads)
    parts, folders = [POINT.empty_table()], []
    for stretch in _stretches(
        pair for pair in chain(points, compared) if pair[1].startswith(kinds)
    ):
        parts.append(table_of(POINT, [point for point, _ in stretch]))
        folders += [folder for _, folder in stretch]
    return pa.concat_tables(parts), folders


def timing_tables(results: Path, sweep: Sweep) -> Iterator[pa.Table]:
    """A row for each unit that has been timed."""
    for stage in CORE:
        points, folders = points_at(sweep, stage)
        usage = latest_usage(results, stage.name, folders)
        timed = points.filter(pa.array([folder in usage for folder in folders], pa.bool_()))
        stages = pa.array([stage.name] * len(usage), pa.string())
        used = np.array(list(usage.values())).reshape(-1, 3).T
        yield pa.table([*timed.columns, stages, *used], schema=TIMINGS)


def _stretches(points: Iterable[Any]) -> Iterator[list[Any]]:
    waiting = iter(points)
    while stretch := list(islice(waiting, _POINTS_AT_ONCE)):
        yield stretch
