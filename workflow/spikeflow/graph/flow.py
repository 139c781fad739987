"""The spike-flow graph: the synapses that carried enough charge."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.graph.csr import Rows, checked, matrix_of, rows_of
from spikeflow.graph.mirror import mirror_of, select
from spikeflow.graph.threshold import kept_flow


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
    rows, directions = rows_of(run.flow), [run.flow.data]
    if not directed:
        rows, directions = _both_directions(run.flow, threads)
    keep, flow = kept_flow(threshold, *directions)
    return matrix_of(select(rows, keep, threads), flow if threshold else None)


def _both_directions(flow: sp.csr_array, threads: int | None) -> tuple[Rows, list[np.ndarray]]:
    """Symmetric rows, and values that add up to each entry's flow."""
    try:
        checked(matrix_of(rows_of(flow)), "flow", threads=threads)
    except ValueError:  # the user has dropped the stored zeros
        total = sp.csr_array(flow + flow.T)
        return rows_of(total), [total.data]
    mirror = mirror_of(rows_of(flow), threads)
    forward, backward = mirror.gather(flow.data)
    return rows_of(flow), [flow.data, mirror.spread(backward, forward)]
