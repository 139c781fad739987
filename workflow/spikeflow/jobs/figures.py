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
    runs = read(job.results / "tables/runs.parquet").to_pandas()
    lengths = read(job.results / "tables/path_lengths.parquet").to_pandas()
    save(subgraph(runs, job.results), job.folder / "fig1_subgraph")
    save(distributions(lengths), job.folder / "fig2_path_lengths")
    save(semi_log_distribution(lengths), job.folder / "fig3_path_lengths_log")
    save(average_path_length(runs), job.folder / "fig4_average_path_length")
    save(diameter(runs), job.folder / "fig5_diameter")
    save(overview(runs), job.folder / "overview")
