"""How a run, and the graph of the synapses that it has used so far, change over time."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.analyses.many_graphs import affordable_paths
from spikeflow.basics.arrow import BOOL, FLOAT, INT, columns, table_of
from spikeflow.dynamics.result import Run
from spikeflow.graph.csr import matrix_of, rows_of
from spikeflow.graph.mirror import Mirror, mirror_of, select
from spikeflow.measures.columns import clustering_columns, path_columns
from spikeflow.measures.triangles import triangles

COLUMNS = columns(
    snapshot=INT,
    iterations_run=INT,
    iterations_per_charge=FLOAT,
    energy=FLOAT,
    energy_per_charge=FLOAT,
    acceptance_rate=FLOAT,
    charged_share=FLOAT,
    synapses_used=INT,
    used_share=FLOAT,
    reachable_share=FLOAT,
    average_path_length=FLOAT,
    diameter=INT,
    diameter_lower=INT,
    diameter_upper=INT,
    paths_exact=BOOL,
    clustering=FLOAT,
)


def evolution(run: Run, *, seed: int = 1, threads: int | None = None) -> pa.Table:
    """Follow a run over time, and the graph of the synapses that it has used so far.

    Args:
        run: A run of `simulate(..., snapshots="log")`, or a stored one.

    Returns:
        An Arrow table with a row for each snapshot. Its columns are under `evolution` in
        docs/columns.md.
    """
    if len(run.first_used) != run.flow.nnz:
        raise ValueError(
            "run.flow has lost its stored zeros; pass the run as `simulate` returned it"
        )
    mirror = mirror_of(rows_of(run.flow), threads)
    first_used = np.minimum(*mirror.gather(run.first_used))
    charge, neurons, synapses = (
        int(n) or np.nan for n in (run.charge.sum(), len(run.charge), len(first_used))
    )
    rows: list[dict[str, Any]] = []
    measures: dict[str, Any] = {}
    before = (0, 0)
    for index, (iterations, transfers, energy, charged) in enumerate(run.snapshots.tolist()):
        is_used = first_used <= index
        if (used := int(is_used.sum())) != measures.get("synapses_used"):
            graph = matrix_of(Mirror(select(mirror.upper, is_used, threads), threads).rows())
            measures = path_columns(affordable_paths(graph, seed, threads, bound_diameter=True))
            measures |= clustering_columns(triangles(graph, threads=threads))
            measures |= {"synapses_used": used, "used_share": used / synapses}
        rows.append(
            measures
            | {
                "snapshot": index,
                "iterations_run": iterations,
                "iterations_per_charge": iterations / charge,
            }
            | {
                "energy": energy,
                "energy_per_charge": energy / charge,
                "charged_share": charged / neurons,
            }
            | {"acceptance_rate": (transfers - before[1]) / (iterations - before[0] or np.nan)}
        )
        before = (iterations, transfers)
    return table_of(COLUMNS, rows)
