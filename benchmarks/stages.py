"""Each stage's cost in a finished sweep, and how well it was estimated."""

from pathlib import Path

import pandas as pd

from common import show
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.resources import memory_mb, seconds
from spikeflow.sweep.stages import STAGES
from spikeflow.sweep.study import DESCRIPTION, described_sweep


def show_stages(home: Path) -> None:
    """For the graph with most synapses in the study whose tables are in this folder."""
    runs, jobs = (pd.read_parquet(home / f"tables/{name}.parquet") for name in ("runs", "timings"))
    largest, sweep = runs.loc[runs.synapses.idxmax()], described_sweep(home / DESCRIPTION)
    assert isinstance(sweep, Sweep)
    load, rows = sweep.loads[STAGES["extract"].level][largest.folder], []
    for job in jobs[(jobs.radius == largest.radius) & (jobs.alpha == largest.alpha)].itertuples():
        stage = STAGES[job.stage]
        rows.append(
            {"stage": job.stage, "seconds": job.seconds, "CPU seconds": job.cpu_seconds}
            | {"peak MB": job.peak_mb, "bytes / synapse": 2**20 * job.peak_mb / largest.synapses}
            | {"estimated / used memory": memory_mb(stage, load) / job.peak_mb}
            | {"estimated / used time": seconds(stage, load, sweep.config) / job.cpu_seconds}
        )
    show(f"Stages at radius {largest.radius:g} and α = {largest.alpha:g}", rows)
