"""Run the dynamics on a stored network."""

import numpy as np
import pyarrow as pa
import scipy.sparse as sp

from spikeflow.basics.arrow import table_of
from spikeflow.basics.parameters import RUN
from spikeflow.dynamics.charge import initial_charge
from spikeflow.dynamics.simulate import simulate
from spikeflow.graph.csr import rows_of
from spikeflow.graph.mirror import mirror_of
from spikeflow.jobs.network_files import pairs_file
from spikeflow.jobs.task import Task
from spikeflow.storage.checkpoint import CHECKPOINT, Checkpoint
from spikeflow.storage.content import Result
from spikeflow.storage.parquet import BLOCK, read_arrays
from spikeflow.storage.schemas import CHARGES, FLOW, SNAPSHOTS
from spikeflow.storage.stored import Stored


def compute(task: Task) -> dict[str, Result]:
    """The flow, the final charges and the snapshots."""
    axes = task.axes(RUN)
    if axes["iterations"] == 0 and axes["charge_sd"] == 0:
        return _start(task, axes["charge"])
    run = simulate(
        lambda: _weights(task),
        **axes,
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


def _start(task: Task, charge: int) -> dict[str, Result]:
    """What the engine would give after no iteration from equal charges, without building it."""
    record, (source, target) = read_arrays(task.inputs["synapses"], "source", "target")
    neurons, none = record["neurons"], np.zeros(len(source), np.int64)
    flow = {"source": source, "target": target, "forward": none, "backward": none}
    flow["first_used"] = np.ones(len(source), np.uint8)  # after the only snapshot
    end = {"iterations_run": 0, "transfers": 0, "energy": 0.0, "charged": neurons * (charge > 0)}
    reason = {"stop_reason": "iterations" if charge and len(source) else "frozen"}
    return {
        "flow": Result(table_of(FLOW, flow), neurons),
        "charges": Result(table_of(CHARGES, {"charge": initial_charge(charge, 0, neurons, 0)})),
        "snapshots": Result(table_of(SNAPSHOTS, [end | reason])),
    }


def _weights(task: Task) -> sp.csr_array:
    weights = Stored(task.inputs, task.threads).weights
    if weights.nnz > BLOCK:
        pa.default_memory_pool().release_unused()  # Arrow would keep the file's worth for reuse
    return weights
