"""Make way for a sweep's tables and figures, once all its results are stored."""

from spikeflow.jobs.job import Job
from spikeflow.storage.atomic import write_text
from spikeflow.storage.strict_json import dumps
from spikeflow.storage.superseded import set_aside
from spikeflow.sweep.desk import read_json
from spikeflow.sweep.study import DESCRIPTION, SWEEP, UNFINISHED

_OF_THE_MACHINE = ("scaling.", "fig6_dynamics_scaling.", "fig7_paths_scaling.")  # and of no sweep


def run(job: Job) -> None:
    """Move aside what another sweep, other files or other methods gave, and write study.json."""
    job.require_all_before()
    file, description, shelf = job.home / DESCRIPTION, job.head["description"], job.shelf
    then, now = read_json(file).get("numbers", {}), description["numbers"]
    outdated = {name for name in then if then[name] != now.get(name)}
    is_other = then.get(SWEEP) != now[SWEEP]
    stale = [
        path
        for path in (*job.home.glob("tables/*"), *job.home.glob("figures/*"))
        if (is_other or _stage_of(path.stem) in outdated)
        and not path.name.startswith(_OF_THE_MACHINE)
    ]
    if stale:
        for path in [*stale, *job.home.glob(DESCRIPTION)]:
            set_aside(path, job.desk.results, shelf)
        place = shelf / job.home.relative_to(job.desk.results)
        job.say(f"The earlier tables and figures are kept in {place}")
    write_text(file, dumps(description, indent=1) + "\n")
    (job.home / UNFINISHED).unlink(missing_ok=True)
    job.finish_study_job([file])


def _stage_of(stem: str) -> str:
    return "fit" if stem.startswith("fit_") else stem.removesuffix("_summary")
