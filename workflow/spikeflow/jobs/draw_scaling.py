"""Draw Figs. 6 and 7."""

from spikeflow.figures.scaling import scaling
from spikeflow.figures.style import save
from spikeflow.jobs.job import Job
from spikeflow.storage.atomic import whole_file
from spikeflow.storage.parquet import read
from spikeflow.sweep.stages import SCALING_FOLDER


def run(job: Job) -> None:
    """Write a PNG and a PDF of each, and put their data among the tables."""
    job.require_all_before()
    stored = job.desk.results / SCALING_FOLDER / "scaling.parquet"
    with whole_file(job.home / "tables/scaling.parquet") as file:
        file.write(stored.read_bytes())
    timings = read(stored).to_pandas()
    save(scaling(timings, "dynamics", "iterations"), job.home / "figures" / "fig6_dynamics_scaling")
    save(scaling(timings, "paths", "paths"), job.home / "figures" / "fig7_paths_scaling")
    job.finish_study_job([stored])
