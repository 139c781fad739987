"""Draw Figs. 1 to 5 and the overview."""

from spikeflow.figures.overview import overview
from spikeflow.figures.paths import (
    average_path_length,
    diameter,
    distributions,
    semi_log_distribution,
)
from spikeflow.figures.style import save
from spikeflow.figures.subgraph import subgraph
from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read


def run(job: Job) -> None:
    """Write a PNG and a PDF of each."""
    runs = read(job.home / "tables/runs.parquet").to_pandas()
    lengths = read(job.home / "tables/path_lengths.parquet").to_pandas()
    save(subgraph(runs, job.desk.results), job.home / "figures" / "fig1_subgraph")
    save(distributions(lengths), job.home / "figures" / "fig2_path_lengths")
    save(semi_log_distribution(lengths), job.home / "figures" / "fig3_path_lengths_log")
    save(average_path_length(runs), job.home / "figures" / "fig4_average_path_length")
    save(diameter(runs), job.home / "figures" / "fig5_diameter")
    save(overview(runs), job.home / "figures" / "overview")
    job.finish_study_job()
