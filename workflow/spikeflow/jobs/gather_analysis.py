"""Gather one analysis over the sweep, and draw it."""

from importlib import import_module

from spikeflow.basics.arrow import columns
from spikeflow.figures.style import save
from spikeflow.jobs.collect import points_at, stacked
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read, write_parts
from spikeflow.storage.schemas import POINT
from spikeflow.sweep.stages import STAGES
from spikeflow.tables.readable import write_readable


def run(job: Job) -> None:
    """Write the analysis's table and figure."""
    job.require_all_before()
    name = job.head["analysis"]
    file, (points, folders) = (
        job.home / f"tables/{name}.parquet",
        points_at(job.sweep, STAGES[name].level),
    )
    schema = columns(POINT, import_module(f"spikeflow.analyses.{name}").COLUMNS)
    write_parts(file, schema, stacked(job.desk.results, name, points, folders), job.provenance)
    table = read(file)
    write_readable(file, table, name, "csv")
    drawn = table.to_pandas().sort_values("alpha", ascending=False, kind="stable")
    figure = getattr(import_module("spikeflow.figures.analyses"), name)(drawn)
    save(figure, job.home / "figures" / name)
    job.finish_study_job()
