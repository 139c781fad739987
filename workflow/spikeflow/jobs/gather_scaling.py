"""Put the data of Figs. 6 and 7 among the tables."""

from spikeflow.jobs.job import Job
from spikeflow.storage.atomic import whole_file
from spikeflow.storage.parquet import read
from spikeflow.sweep.stages import SCALING_FOLDER
from spikeflow.tables.readable import write_csv


def run(job: Job) -> None:
    """The file is copied, since its record is of the machine and of no sweep."""
    job.require_all_before()
    stored = job.desk.results / SCALING_FOLDER / "scaling.parquet"
    with whole_file(job.home / "tables/scaling.parquet") as file:
        file.write(stored.read_bytes())
    timings = read(stored)
    write_csv(job.home / "tables/scaling.csv", [timings], timings.schema)
    job.finish_study_job([stored])
