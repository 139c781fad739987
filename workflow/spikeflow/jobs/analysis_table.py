"""Gather one analysis over the sweep, and draw it."""

from importlib import import_module

import pyarrow as pa

from spikeflow.basics.arrow import table_of
from spikeflow.figures.style import save
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read
from spikeflow.storage.schemas import POINT
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.points import point_of
from spikeflow.tables.readable import write_readable


def run(job: Job) -> None:
    """Write the analysis's table and figure."""
    name, parts = job.settings["analysis"], []
    for folder in Sweep(job.settings["sweep"]).folders(job.settings["depth"]):
        own = read(job.results / folder / f"{name}.parquet")
        point = table_of(POINT, [point_of(folder)]).take(pa.array([0] * len(own), pa.int32()))
        parts.append(
            pa.table([*point.columns, *own.columns], point.column_names + own.column_names)
        )
    table = pa.concat_tables(parts)
    job.write(name, table.schema, table)
    write_readable(job.folder / name, table, name, "csv")
    # Sorted so that each α has the colour that it has in the paper's figures.
    drawn = table.to_pandas().sort_values("alpha", ascending=False, kind="stable")
    figure = getattr(import_module("spikeflow.figures.analyses"), name)(drawn)
    save(figure, job.results / "figures" / name)
