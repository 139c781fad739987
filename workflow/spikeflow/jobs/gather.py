"""Gather a sweep into its tables."""

from itertools import chain

import pyarrow as pa

from spikeflow.jobs.collect import runs_table, stacked, timing_tables
from spikeflow.jobs.job import Job
from spikeflow.jobs.study_tables import write_table
from spikeflow.storage.schemas import PATH_LENGTHS, POINT
from spikeflow.tables.summary import summary_table, write_summary


def run(job: Job) -> None:
    """Write runs, path_lengths, summary and timings."""
    results, folder = job.desk.results, job.home / "tables"
    runs = runs_table(results, job.sweep)
    shared = runs.select([*POINT.names, "neurons", "paths_exact"])
    lengths = map(_with_share, stacked(results, "lengths", shared, runs["folder"].to_pylist()))
    write_table(job, "path_lengths", chain([PATH_LENGTHS.empty_table()], lengths))
    write_table(job, "timings", timing_tables(results, job.sweep))

    summary = summary_table(runs.to_pandas())
    for stem, table in {"runs": runs, "summary": summary}.items():
        write_table(job, stem, [table])
    write_summary(folder / "summary", summary)
    job.finish_study_job()


def _with_share(lengths: pa.Table) -> pa.Table:
    """Of all N² ordered pairs, the unreachable ones included."""
    pairs, neurons = (lengths[name].to_pylist() for name in ("pairs", "neurons"))
    share = [count / size**2 if size else None for count, size in zip(pairs, neurons, strict=True)]
    return lengths.append_column("share", pa.array(share, pa.float64())).select(PATH_LENGTHS.names)
