"""Draw Figs. 1 to 5 and the overview."""

import re
from pathlib import Path

from spikeflow.figures.style import save
from spikeflow.figures.sweep import sweep_figures
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read


def run(job: Job) -> None:
    """Write a PNG and a PDF of each."""
    runs, lengths = (
        read(job.home / f"tables/{stem}.parquet").to_pandas() for stem in ("runs", "path_lengths")
    )
    folder = job.home / "figures"
    for earlier in further_pages(folder):
        earlier.unlink()
    for stem, figure in sweep_figures(runs, lengths, job.desk.results):
        save(figure, folder / stem)
    job.finish_study_job(further_pages(folder))


def further_pages(folder: Path) -> list[Path]:
    """The overview's pages after the first, which the rule cannot declare."""
    files = sorted(folder.glob("overview_*"))
    return [file for file in files if re.fullmatch(r"overview_\d+\.(png|pdf)", file.name)]
