"""Run the dynamics on a stored network."""

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import RUN
from spikeflow.dynamics.simulate import simulate
from spikeflow.graph.csr import rows_of
from spikeflow.graph.mirror import mirror_of
from spikeflow.jobs.network_files import pairs_file
from spikeflow.jobs.task import Task
from spikeflow.storage.checkpoint import CHECKPOINT, Checkpoint
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import BLOCK
from spikeflow.storage.schemas import CHARGES, FLOW, SNAPSHOTS
from spikeflow.storage.stored import Stored


def compute(task: Task) -> dict[str, Result]:
    """The flow, the final charges and the snapshots."""
    run = simulate(
        lambda: _weights(task),
        **task.axes(RUN),
        seed=task.seed,
        threads=task.threads,
        snapshots="log",
        checkpoint=Checkpoint(task.inputs.folder / CHECKPOINT, task.checkpoint_seconds),
        progress=True,
    )
    mirror = mirror_of(rows_of(run.flow), task.threads)
    forward, backward = mirror.gather(run.flow.data)
    first_used = np.minimum(*mirror.gather(run.first_used))
    rows = [dict(zip(SNAPSHOTS.names, row, strict=False)) for row in run.snapshots.tolist()]
    rows[-1]["stop_reason"] = run.stop_reason
    return {
        "flow": pairs_file(
            FLOW, mirror.upper, forward=forward, backward=backward, first_used=first_used
        ),
        "charges": Result(table_of(CHARGES, {"charge": run.charge})),
        "snapshots": Result(table_of(SNAPSHOTS, rows)),
    }


def _weights(task: Task) -> sp.csr_array:
    weights = Stored(task.inputs, task.threads).weights
    if weights.nnz > BLOCK:
        pa.default_memory_pool().release_unused()  # Arrow would keep the file's worth for reuse
    return weights
