"""Gather one analysis over the sweep. Its table need not fit in memory."""

from collections.abc import Iterator
from importlib import import_module
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import numpy as np
import pyarrow as pa

from spikeflow.basics.errors import InputError
from spikeflow.jobs.collect import beside, points_at, stacked
from spikeflow.jobs.job import Job
from spikeflow.jobs.study_tables import write_table
from spikeflow.storage.parquet import read
from spikeflow.storage.schemas import POINT
from spikeflow.sweep.stages import GROWTH, Stage, stage_named
from spikeflow.tables.growth import growth_table
from spikeflow.tables.measure import measure_schema, measure_summary


def run(job: Job) -> None:
    """Write the analysis's table, and its summary if it has one."""
    job.require_all_before()
    stage = stage_named(job.head["analysis"], job.sweep.config["measures"])
    summary = _write_tables(job, stage)
    written = write_table(job, f"{stage.name}_summary", [summary]) if summary is not None else []
    job.finish_study_job(written)


def _write_tables(job: Job, stage: Stage) -> pa.Table | None:
    """Write the analysis's own table, and return its summary."""
    name, results = stage.name, job.desk.results
    if stage is GROWTH:
        runs = read(job.home / "tables/runs.parquet").to_pandas()
        write_table(job, name, [growth_table(runs)])
        return None
    points, folders = points_at(job.sweep, stage)
    if not folders:
        raise InputError(
            f"{name} needs simulated runs, and this sweep has none; set `generate: true`, list a "
            f"file under `networks`, or remove {name}"
        )
    if stage.users_file:
        own = measure_schema(name, (Path(results, each, f"{name}.parquet") for each in folders))
        write_table(job, name, stacked(results, name, points, folders, own))
        return measure_summary(read(job.home / f"tables/{name}.parquet"))
    if not find_spec(f"spikeflow.tables.{name}"):
        write_table(job, name, stacked(results, name, points, folders))
        return None
    summaries: list[pa.Table] = []
    write_table(job, name, _by_point(job, name, points, folders, summaries))
    return pa.concat_tables(summaries).combine_chunks()


def _by_point(
    job: Job, name: str, points: pa.Table, folders: list[str], summaries: list[pa.Table]
) -> Iterator[pa.Table]:
    """Each point's rows of the analysis's table. Its rows of the summary go into `summaries`."""
    over_replicates = import_module(f"spikeflow.tables.{name}").over_replicates
    firsts = np.flatnonzero(points["replicate"].fill_null(0).to_numpy() == 0)
    for first, last in pairwise([*firsts, len(folders)]):
        own = [read(f"{job.desk.results}/{each}/{name}.parquet") for each in folders[first:last]]
        same_neurons = job.sweep.config["fixed_network"] or points["network"][first].is_valid
        made = over_replicates(own, same_neurons)
        summaries.append(_at_point(points[first:last], made[f"{name}_summary"]))
        if name in made:
            yield _at_point(points[first:last], made[name])
        else:
            yield beside(points[first:last], own)


def _at_point(replicates: pa.Table, rows: pa.Table) -> pa.Table:
    """The rows are of all replicates together, unless they name their own."""
    replicate = pa.nulls(len(rows), pa.int64())
    if "replicate" in rows.column_names:
        replicate, rows = rows["replicate"], rows.drop_columns("replicate")
    place = POINT.get_field_index("replicate")
    return beside(replicates[:1], [rows]).set_column(place, "replicate", replicate)
