"""Gather a sweep into its tables."""

import pyarrow as pa

from spikeflow.basics.arrow import table_of
from spikeflow.jobs.collect import runs_table, stacked, timing_tables
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read, write, write_parts
from spikeflow.storage.schemas import CLAIMS, PATH_LENGTHS, POINT, TABLE1, TIMINGS
from spikeflow.tables.claims import claim_rows, headline
from spikeflow.tables.paper import table1_rows
from spikeflow.tables.readable import without_constants, write_readable
from spikeflow.tables.summary import summary_table

_TABLE1_CAPTION = (
    "Table 1: spike-flow graphs at the paper's settings and alpha = -2.5, beside the paper's "
    "values. Closed clustering counts self-pairs, as the paper's does. "
    "A blank is a point outside this sweep."
)
_TABLE1_HEADINGS = {
    "paper_neurons": "neurons (paper)",
    "paper_synapses": "synapses (paper)",
    "paper_edge_density": "density (paper)",
    "edge_density": "density",
    "paper_clustering": "C (paper)",
    "clustering_closed": "C (closed)",
    "clustering": "C (usual)",
}


def run(job: Job) -> None:
    """Write runs, path_lengths, summary, table1, claims and timings."""
    results, folder = job.desk.results, job.home / "tables"
    runs = runs_table(results, job.sweep)
    shared = runs.select([*POINT.names, "neurons", "paths_exact"])
    lengths = map(_with_share, stacked(results, "lengths", shared, runs["folder"].to_pylist()))
    write_parts(folder / "path_lengths.parquet", PATH_LENGTHS, lengths, job.provenance)
    write_parts(
        folder / "timings.parquet", TIMINGS, timing_tables(results, job.sweep), job.provenance
    )

    frame = runs.to_pandas()
    summary = summary_table(frame)
    table1 = table_of(TABLE1, table1_rows(frame))
    verdicts = claim_rows(frame, read(folder / "path_lengths.parquet").to_pandas())
    claims = table_of(CLAIMS, verdicts)
    tables = {"runs": runs, "summary": summary, "table1": table1, "claims": claims}
    for stem, table in tables.items():
        write(folder / f"{stem}.parquet", table, **job.provenance)
    write_readable(folder / "table1", table1, _TABLE1_CAPTION, "csv md tex html", _TABLE1_HEADINGS)
    write_readable(folder / "claims", claims, headline(verdicts), "md html")
    varying, constants = without_constants(summary)
    caption = f"Means over replicates, with 95% confidence intervals.{constants}"
    write_readable(folder / "summary", varying, caption, "html")
    job.finish_study_job()


def _with_share(lengths: pa.Table) -> pa.Table:
    """Of all N² ordered pairs, the unreachable ones included."""
    pairs, neurons = (lengths[name].to_pylist() for name in ("pairs", "neurons"))
    share = [count / size**2 if size else None for count, size in zip(pairs, neurons, strict=True)]
    return lengths.append_column("share", pa.array(share, pa.float64())).select(PATH_LENGTHS.names)
