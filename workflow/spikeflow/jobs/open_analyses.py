"""Make way for the analyses. A change to one of them leaves the sweep's other tables alone."""

import re

from spikeflow.jobs.job import Job
from spikeflow.jobs.open_study import supersede
from spikeflow.sweep.desk import read_json
from spikeflow.sweep.study import DESCRIPTION


def run(job: Job) -> None:
    """Move aside the tables and figures of those that have changed or gone."""
    file = job.home / DESCRIPTION
    then, now = read_json(file).get("numbers", {}), job.head["description"]["numbers"]
    outdated = {name for name in then if then[name] != now.get(name)}
    supersede(job, lambda stem: re.sub(r"(?<=^fit)_.*|_summary$", "", stem) in outdated)
    job.finish_study_job()
