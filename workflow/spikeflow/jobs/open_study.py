"""Make way for a sweep's tables and figures, once all its results are stored."""

from collections.abc import Callable
from pathlib import Path

from spikeflow.jobs.job import Job
from spikeflow.storage.superseded import set_aside
from spikeflow.sweep.study import BESIDE_TABLES, explain, holds_sweep

_OF_THE_MACHINE = ("scaling", "fig6_dynamics_scaling", "fig7_paths_scaling")  # and of no sweep


def run(job: Job) -> None:
    """Move aside what another sweep, other files or other methods gave, and write study.json."""
    job.require_all_before()
    if not holds_sweep(job.home, job.head["description"]):
        supersede(job, lambda stem: stem not in _OF_THE_MACHINE)
    job.finish_study_job()


def supersede(job: Job, is_stale: Callable[[str], bool]) -> None:
    """Move aside the tables and figures with stale stems, and describe the study anew."""
    files = (*job.home.glob("tables/*"), *job.home.glob("figures/*"))
    if stale := [path for path in files if is_stale(path.stem)]:
        for path in [*stale, *filter(Path.exists, (job.home / name for name in BESIDE_TABLES))]:
            set_aside(path, job.desk.results, job.shelf)
        place = job.shelf / job.home.relative_to(job.desk.results)
        job.say(f"The earlier tables and figures are kept in {place}")
    explain(job.home, job.head["description"], job.head["config_text"])
