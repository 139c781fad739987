"""Draw Figs. 6 and 7."""

from spikeflow.figures.scaling import scaling
from spikeflow.figures.style import save
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read


def run(job: Job) -> None:
    """Write a PNG and a PDF of each."""
    timings = read(job.results / "tables/scaling.parquet").to_pandas()
    save(scaling(timings, "dynamics", "iterations"), job.folder / "fig6_dynamics_scaling")
    save(scaling(timings, "paths", "paths"), job.folder / "fig7_paths_scaling")
