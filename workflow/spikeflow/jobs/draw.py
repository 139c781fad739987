"""Draw the figures that the rule's outputs name. Every rule that draws runs this."""

from pathlib import Path

from spikeflow.figures.study import Study
from spikeflow.figures.style import absent_font, save
from spikeflow.jobs.job import Job


def run(job: Job) -> None:
    """Write each in the formats that are asked for, and remove it in any other."""
    study, written = Study(job.home, job.head["description"]), []
    if note := absent_font(study.settings):
        job.say(note)
    formats = job.sweep.config["figure_formats"]
    for name in dict.fromkeys(Path(path).stem for path in job.files):
        for earlier in study.files_of(name):
            earlier.unlink()
        for stem, page in study.pages(name):
            written += save(page, job.home / "figures" / stem, formats)
    job.finish_study_job(written)  # a rule cannot declare the further pages
