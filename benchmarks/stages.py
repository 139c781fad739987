"""Each stage's cost in finished sweeps, and whether the cluster's requests cover it.

`python benchmarks/stages.py RESULTS ...` reads each results folder's tables.
"""

import sys
from pathlib import Path

import pandas as pd

from common import show
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.resources import Estimates

_DEPTH = {"generate": 2, "simulate": 3}  # parts of the graph's folder that name the stage's own
_SHOWN_RADII, _LARGE_MB = (10, 30, 90), 500

if __name__ == "__main__":
    tables = [Path(results, "tables") for results in sys.argv[1:]]
    runs, jobs = (
        pd.concat(pd.read_parquet(t / f"{name}.parquet") for t in tables)
        for name in ("runs", "timings")
    )
    jobs = jobs.merge(runs[["radius", "alpha", "synapses", "transfers", "folder"]])
    estimates = Estimates(Sweep.parse({}), 1)
    own = [
        (j.stage.replace("diameter", "small"), "/".join(j.folder.split("/")[: _DEPTH.get(j.stage)]))
        for j in jobs.itertuples()
    ]
    jobs["memory"] = [estimates.mem_mb(*job, 1) for job in own] / jobs.peak_mb
    jobs["time"] = [60 * estimates.minutes(*job, 1) for job in own] / jobs.cpu_seconds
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
            "least time": stage.time.min(),
        }
        for name, stage in jobs.groupby("stage", sort=False)
    ]
    show("Requested over used", requests)
