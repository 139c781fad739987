"""Gather the fits of all models and atlases."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.arrow import conformed, table_of
from spikeflow.jobs.job import Job
from spikeflow.jobs.study_tables import write_table
from spikeflow.storage.parquet import read, read_blocks
from spikeflow.storage.schemas import FIT, FIT_POINT, FITTED_GRAPH
from spikeflow.sweep.fits import Fit, graphs_of, grid_points

_ROWS_AT_ONCE = 100_000


def run(job: Job) -> None:
    """Write fit, fit_best and fit_distributions."""
    job.require_all_before()
    fits = {job.desk.results / folder: fit for folder, fit in job.sweep.fits.items()}
    scores = (
        _described(fit, pa.table(block))
        for folder, fit in fits.items()
        for block in read_blocks(folder / "fit_scores.parquet", _ROWS_AT_ONCE)
    )
    write_table(job, "fit", scores)
    best = pa.concat_tables(read(folder / "fit_best.parquet") for folder in fits)
    quantiles = pa.concat_tables(_distributions(fits))
    write_table(job, "fit_best", [best])
    write_table(job, "fit_distributions", [quantiles])
    frame = best.to_pandas()
    for row in frame[frame.network == frame.group].itertuples():
        job.say(_finding(row))
    job.finish_study_job()


def _graphs(fit: Fit) -> pa.Table:
    rows = {
        name: {"network": name, "group": group, "subject": subject}
        for group, own in fit["groups"].items()
        for name, subject in own["observed"].items()
    }
    return table_of(FITTED_GRAPH, [rows[name] for name in graphs_of(fit) if name in rows])


def _described(fit: Fit, scores: pa.Table) -> pa.Table:
    """With names and parameters in place of the numbers of graphs and points."""
    points = table_of(FIT_POINT, [point | {"model": fit["model"]} for point in grid_points(fit)])
    graphs = _graphs(fit)
    known = {"seed": pa.repeat(fit["seed"], len(scores))}
    for part in (graphs.take(scores["graph"]), points.take(scores["point"]), scores):
        known |= dict(zip(part.column_names, part.columns, strict=True))
    return conformed(pa.table(known), FIT)


def _distributions(fits: dict[Path, Fit]) -> Iterator[pa.Table]:
    """Each model's file has those of the observed graphs too."""
    first_model = next(iter(fits.values()))["model"]
    for folder, fit in fits.items():
        rows = read(folder / "fit_distributions.parquet")
        yield (
            rows if fit["model"] == first_model else rows.filter(pc.field("source") == fit["model"])
        )


def _finding(row: Any) -> str:
    line = f"{row.group}: {row.model} has KS energy {row.ks_energy:.3f}"
    line += f" ({row.ks_energy_low:.3f} to {row.ks_energy_high:.3f})."
    if pd.notna(row.at_edge):
        line += f" Its best point is on the edge of the grid; widen it in {row.at_edge}."
    return line + " It has fewer edges than the observed graph." * (not row.enough_edges)
