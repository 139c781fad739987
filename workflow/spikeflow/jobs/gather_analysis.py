"""Gather one analysis over the sweep, and draw it. Its table need not fit in memory."""

from importlib import import_module
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.amounts import as_count
from spikeflow.basics.arrow import columns
from spikeflow.figures.analyses import analysis_figure
from spikeflow.figures.layout import MOST_ROWS
from spikeflow.figures.style import save
from spikeflow.jobs.collect import points_at, stacked
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import provenance, read, read_blocks, write_parts
from spikeflow.storage.schemas import POINT
from spikeflow.sweep.stages import STAGES
from spikeflow.tables.readable import write_csv

_ROWS_AT_ONCE = 100_000


def run(job: Job) -> None:
    """Write the analysis's table and figure."""
    job.require_all_before()
    name = job.head["analysis"]
    file = job.home / f"tables/{name}.parquet"
    schema = columns(POINT, import_module(f"spikeflow.analyses.{name}").COLUMNS)
    parts = stacked(job.desk.results, name, *points_at(job.sweep, STAGES[name]))
    write_parts(file, schema, parts, job.provenance)
    blocks = read_blocks(file, rows=_ROWS_AT_ONCE)
    write_csv(file.with_suffix(".csv"), (pa.table(block) for block in blocks), schema)
    drawn, note = rows_to_draw(file, job.sweep.config["replicates"])
    runs = read(job.home / "tables/runs.parquet").to_pandas()
    save(analysis_figure(name, drawn, runs, note), job.home / "figures" / name)
    job.finish_study_job()


def rows_to_draw(file: Path, replicates: int, most: int = MOST_ROWS) -> tuple[pd.DataFrame, str]:
    """Whole graphs, with a note if they are not all: first replicates go, then the last points."""
    rows = provenance(file)["rows"]
    if rows <= most:
        return read(file).to_pandas(), ""
    kept, blocks = max(replicates * most // rows, 1), []
    note = f"Drawn from the first {as_count(kept, 'replicate')} of each point" * (kept < replicates)
    for block in read_blocks(file, rows=_ROWS_AT_ONCE):
        blocks.append(block.filter(pc.less(block["replicate"].fill_null(0), kept)))
        if sum(map(len, blocks)) > 2 * most:
            table = pa.Table.from_batches(blocks).to_pandas()
            graph = table.groupby(POINT.names, dropna=False, sort=False).ngroup()
            whole = max(graph.max(), 1)  # the last may be cut off
            note = f"{note or 'Drawn'}, for the first {whole:,} points only"
            return table[graph < whole], f"{note}. The table has all."
    return pa.Table.from_batches(blocks).to_pandas(), f"{note}. The table has all." * bool(note)
