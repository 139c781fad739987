"""Gather a sweep into its tables."""

from spikeflow.basics.arrow import table_of
from spikeflow.jobs.collect import length_rows, run_row, timing_rows
from spikeflow.jobs.job import Job
from spikeflow.storage.schemas import CLAIMS, PATH_LENGTHS, RUNS, SUMMARY, TABLE1, TIMINGS
from spikeflow.sweep.config import Sweep
from spikeflow.tables.claims import claim_rows, headline
from spikeflow.tables.paper import table1_rows
from spikeflow.tables.readable import without_constants, write_readable
from spikeflow.tables.summary import summary_rows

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
    points = Sweep(job.settings["sweep"]).points
    rows = [run_row(job.results, point) for point in points]
    runs = table_of(RUNS, rows)
    lengths = table_of(
        PATH_LENGTHS, [each for row in rows for each in length_rows(job.results, row)]
    )
    frame = runs.to_pandas()
    summary = table_of(SUMMARY, summary_rows(frame))
    table1 = table_of(TABLE1, table1_rows(frame))
    verdicts = claim_rows(frame, lengths.to_pandas())
    claims = table_of(CLAIMS, verdicts)
    timings = table_of(TIMINGS, timing_rows(job.results, points))
    tables = {
        "runs": runs,
        "path_lengths": lengths,
        "summary": summary,
        "table1": table1,
        "claims": claims,
        "timings": timings,
    }
    for stem, table in tables.items():
        job.write(stem, table.schema, table)
    write_readable(
        job.folder / "table1", table1, _TABLE1_CAPTION, "csv md tex html", _TABLE1_HEADINGS
    )
    write_readable(job.folder / "claims", claims, headline(verdicts), "md html")
    varying, constants = without_constants(summary)
    caption = f"Means over replicates, with 95% confidence intervals.{constants}"
    write_readable(job.folder / "summary", varying, caption, "html")
