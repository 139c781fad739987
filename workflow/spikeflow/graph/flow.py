"""The spike-flow graph: the synapses that carried enough charge."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from spikeflow.graph.csr import Rows, checked, matrix_of, rows_of
from spikeflow.graph.mirror import mirror_of, select
from spikeflow.graph.threshold import is_kept
from spikeflow.sweep.parameters import DEFAULT, checked_values


def flow_graph(
    run: Any,
    threshold: float = DEFAULT["threshold"],
    *,
    directed: bool = False,
    threads: int | None = None,
) -> sp.csr_array:
    """The synapses whose flow, both directions added, is at least `threshold`, with that flow.

    With `directed`, each direction counts alone. At threshold 0 every synapse is kept, and since a
    stored 0 is no edge, the values are then True.
    """
    (threshold,) = checked_values(threshold=threshold)
    flow = run.flow
    if directed:
        rows, values = rows_of(flow), flow.data
    else:
        rows, values = _both_ways(flow, threads)
    keep = is_kept(values, threshold)
    return matrix_of(select(rows, keep, threads), values[keep] if threshold else None)


def _both_ways(flow: sp.csr_array, threads: int | None) -> tuple[Rows, np.ndarray]:
    try:
        checked(matrix_of(rows_of(flow)), "flow", threads=threads)
    except ValueError:  # the user has dropped the stored zeros
        total = sp.csr_array(flow + flow.T)
        return rows_of(total), total.data
    mirror = mirror_of(rows_of(flow), threads)
    return rows_of(flow), mirror.spread(np.add(*mirror.gather(flow.data)))
