"""Set the user's graphs beside the model's."""

import pyarrow as pa

from spikeflow.basics.arrow import conformed, table_of
from spikeflow.jobs.collect import graph_row
from spikeflow.jobs.job import Job
from spikeflow.jobs.study_tables import write_table
from spikeflow.storage.parquet import read
from spikeflow.storage.schemas import COMPARISON, POINT
from spikeflow.sweep.file_entries import SUBJECT
from spikeflow.sweep.points import compared_folder
from spikeflow.tables.readable import without_constants, write_readable

_SHOWN = ["kind", *POINT.names, "neurons", "edges", "edge_density", "components"]
_SHOWN += ["largest_component", "reachable_share"]
_SHOWN += ["average_path_length", "paths_exact", "diameter", "clustering", "clustering_closed"]


def run(job: Job) -> None:
    """Write the comparison table."""
    compared, folder = job.sweep.config["compare"], job.home / "tables"
    rows = [
        {"kind": "empirical", "network": name, "subject": entry.get(SUBJECT)}
        | {"weight_threshold": entry.get("threshold"), "keep": entry.get("keep")}
        | graph_row(f"{job.desk.results}/{compared_folder(name)}")
        for name, entry in compared.items()
    ]
    runs = read(folder / "runs.parquet")
    known = dict(zip(runs.column_names, runs.columns, strict=True))
    known |= {"kind": pa.repeat("model", len(runs)), "edges": runs["flow_synapses"]}
    model = conformed(pa.table(known), COMPARISON)
    table = pa.concat_tables([table_of(COMPARISON, rows), model])
    write_table(job, "comparison", [table], compare=compared)
    shown, _ = without_constants(table.select(_SHOWN))
    write_readable(folder / "comparison", shown, "Your graphs beside the model's.", "md html")
    job.finish_study_job()
