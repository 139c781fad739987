"""Set the sweep beside the paper."""

from spikeflow.basics.arrow import table_of
from spikeflow.jobs.job import Job
from spikeflow.jobs.study_tables import write_table
from spikeflow.storage.parquet import read
from spikeflow.storage.schemas import CLAIMS, TABLE1
from spikeflow.tables.claims import claim_rows, headline
from spikeflow.tables.headings import TABLE1_HEADINGS
from spikeflow.tables.paper import table1_rows
from spikeflow.tables.readable import write_readable

_TABLE1_CAPTION = (
    "Table 1: spike-flow graphs at the paper's settings and alpha = -2.5, beside the paper's "
    "values. Closed clustering counts self-pairs, as the paper's does. "
    "A blank is a point outside this sweep."
)


def run(job: Job) -> None:
    """Write table1 and claims."""
    folder = job.home / "tables"
    runs, lengths = (read(folder / f"{s}.parquet").to_pandas() for s in ("runs", "path_lengths"))
    verdicts = claim_rows(runs, lengths)
    table1, claims = table_of(TABLE1, table1_rows(runs)), table_of(CLAIMS, verdicts)
    for stem, table in {"table1": table1, "claims": claims}.items():
        write_table(job, stem, [table])
    write_readable(folder / "table1", table1, _TABLE1_CAPTION, "md tex html", TABLE1_HEADINGS)
    write_readable(folder / "claims", claims, headline(verdicts), "md html")
    job.finish_study_job()
