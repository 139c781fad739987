"""Run the dynamics on a stored network."""

import os

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from spikeflow.dynamics.simulate import simulate
from spikeflow.graph.csr import rows_of
from spikeflow.graph.mirror import mirror_of
from spikeflow.jobs.job import Job
from spikeflow.jobs.network_files import write_pairs
from spikeflow.storage.checkpoint import Checkpoint
from spikeflow.storage.schemas import CHARGES, FLOW, SNAPSHOTS
from spikeflow.storage.stored import Stored


def run(job: Job) -> None:
    """Write charges.parquet, flow.parquet and snapshots.parquet."""
    # Not among the settings, because changing it must not rerun anything.
    seconds = float(os.environ["SPIKEFLOW_CHECKPOINT_SECONDS"])
    checkpoint, point = Checkpoint(job.folder / "checkpoint.npz", seconds), job.point
    # The weights are passed with no name or ** to hold them, so `simulate` can free them.
    result = simulate(
        _weights(job),
        beta=point["beta"],
        charge=point["charge"],
        charge_sd=point["charge_sd"],
        iterations=point["iterations"],
        seed=job.seed,
        threads=job.threads,
        snapshots="log",
        checkpoint=checkpoint,
        progress=True,
    )
    mirror = mirror_of(rows_of(result.flow), job.threads)
    forward, backward = mirror.gather(result.flow.data)
    first_used = np.minimum(*mirror.gather(result.first_used))
    write_pairs(
        job, "flow", FLOW, mirror.upper, forward=forward, backward=backward, first_used=first_used
    )
    job.write("charges", CHARGES, {"charge": result.charge})
    rows = [dict(zip(SNAPSHOTS.names, row, strict=False)) for row in result.snapshots.tolist()]
    rows[-1]["stop_reason"] = result.stop_reason
    job.write("snapshots", SNAPSHOTS, rows)
    checkpoint.remove()


def _weights(job: Job) -> sp.csr_array:
    weights = Stored(job.folder.parent, job.threads).network.weights
    pa.default_memory_pool().release_unused()  # Arrow would keep the file's worth for reuse
    return weights
