"""Draw Figs. 1 to 5 and the overview."""

from spikeflow.figures.style import save
from spikeflow.figures.sweep import sweep_figures
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read


def run(job: Job) -> None:
    """Write a PNG and a PDF of each."""
    runs, lengths = (
        read(job.home / f"tables/{stem}.parquet").to_pandas() for stem in ("runs", "path_lengths")
    )
    for stem, figure in sweep_figures(runs, lengths, job.desk.results):
        save(figure, job.home / "figures" / stem)
    job.finish_study_job()
