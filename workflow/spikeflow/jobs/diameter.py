"""Report a stored graph's diameter. The search for path lengths has already found it."""

from spikeflow.basics.arrow import table_of
from spikeflow.jobs.task import Task
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import read
from spikeflow.storage.schemas import DIAMETER


def compute(task: Task) -> dict[str, Result]:
    """The diameter, its bounds, and a pair that attains the lower."""
    (row,) = read(task.inputs["paths"]).to_pylist()
    if row["diameter_lower"] == row["diameter_upper"]:
        row["diameter"] = row["diameter_lower"]
    if row["paths_exact"] and row["diameter"] is not None:
        row["mean_eccentricity"] = read(task.inputs["eccentricity"])[0].to_numpy().mean()
    return {"diameter": Result(table_of(DIAMETER, [row]))}
