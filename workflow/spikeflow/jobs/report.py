"""Write the study's report and its methods, once all its tables and figures are there."""

from spikeflow.jobs.job import Job
from spikeflow.report.page import write_report


def run(job: Job) -> None:
    """Write report.html and methods.md."""
    job.finish_study_job(write_report(job.home))
