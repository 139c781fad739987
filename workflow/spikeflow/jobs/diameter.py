"""Report a stored graph's diameter. The search for path lengths has already found it."""

from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read
from spikeflow.storage.schemas import DIAMETER


def run(job: Job) -> None:
    """Write diameter.parquet."""
    (row,) = read(job.folder / "paths.parquet").to_pylist()
    if row["diameter_lower"] == row["diameter_upper"]:
        row["diameter"] = row["diameter_lower"]
    if row["paths_exact"] and row["diameter"] is not None:
        row["mean_eccentricity"] = read(job.folder / "eccentricity.parquet")[0].to_numpy().mean()
    job.write("diameter", DIAMETER, [row])
