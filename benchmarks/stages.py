"""Each stage's cost in finished sweeps, and how well it was estimated.

`python benchmarks/stages.py RESULTS ...` reads the tables of sweeps with the default dynamics.
"""

import sys
from pathlib import Path

import pandas as pd

from common import show
from spikeflow.basics.parameters import RUN, axes_of
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.resources import load_of_model, memory_mb, run_load, seconds
from spikeflow.sweep.stages import STAGES

_RUN = {axis.name: axis.default for axis in axes_of(RUN)}
_SHOWN_RADII, _LARGE_MB = (10, 30, 90), 500

if __name__ == "__main__":
    tables = [Path(results, "tables") for results in sys.argv[1:]]
    runs, jobs = (
        pd.concat(pd.read_parquet(t / f"{name}.parquet") for t in tables)
        for name in ("runs", "timings")
    )
    jobs = jobs.merge(runs[["radius", "alpha", "synapses", "transfers", "folder"]])
    config, estimated = Sweep.parse({}).config, []
    for job in jobs.to_dict("records"):
        stage, load = STAGES[job["stage"]], run_load(load_of_model(job), job | _RUN)
        estimated.append((memory_mb(stage, load), seconds(stage, load, config)))
    jobs[["memory", "time"]] = estimated / jobs[["peak_mb", "cpu_seconds"]].to_numpy()
    shown = jobs[(jobs.alpha == -2.5) & jobs.radius.isin(_SHOWN_RADII) & (jobs.stage != "diameter")]
    rows = [
        {
            "stage": job.stage,
            "radius": int(job.radius),
            "CPU seconds": job.cpu_seconds,
            "CPU ns / synapse": 1e9 * job.cpu_seconds / job.synapses,
            "CPU ns / transfer": 1e9 * job.cpu_seconds / job.transfers,
            "peak MB": job.peak_mb,
            "bytes / synapse": 2**20 * job.peak_mb / job.synapses,
        }
        for _, stage in shown.groupby("stage", sort=False)
        for job in stage.sort_values("radius").itertuples()
    ]
    show("Stages at α = -2.5", rows)
    requests = [
        {
            "stage": name,
            "least memory": stage.memory.min(),
            f"most memory, above {_LARGE_MB} MB": stage.memory[
                stage.memory * stage.peak_mb > _LARGE_MB
            ].max(),
            "median time": stage.time.median(),
        }
        for name, stage in jobs.groupby("stage", sort=False)
    ]
    show("Estimated over used", requests)
