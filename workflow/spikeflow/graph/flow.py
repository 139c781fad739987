"""The spike-flow graph: the synapses that carried enough charge."""

from typing import Any

import numpy as np
import scipy.sparse as sp

from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.graph.csr import Rows, checked, matrix_of, rows_of
from spikeflow.graph.mirror import mirror_of, select
from spikeflow.graph.threshold import edges_to_keep, greatest_flows, large_flows


def flow_graph(
    run: Any,
    threshold: float = DEFAULT["threshold"],
    *,
    keep: float | None = None,
    directed: bool = False,
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
) -> sp.csr_array:
    """The spike-flow graph of a run: all neurons, and the synapses that carried enough charge.

    Args:
        run: A `Run`, from `simulate` or `load`.
        threshold: The least flow of an edge, both directions added.
        keep: In place of a threshold, the share of all pairs to keep: those of greatest flow, with
            ties drawn from `seed`.
        directed: Whether each direction counts alone, from row to column.

    Returns:
        A sparse matrix of the edges' flows. At threshold 0 every synapse is kept, and since a
        stored 0 is no edge, the values are then True.
    """
    threshold, keep, seed = checked_values(threshold=threshold, keep=keep, seed=seed)
    rows, flow = (rows_of(run.flow), run.flow.data) if directed else _two_way(run.flow, threads)
    if keep is None:
        kept = large_flows(flow, threshold)
        return matrix_of(select(rows, kept, threads), flow[kept] if threshold else None)
    edges = edges_to_keep(keep, run.flow.shape[0])
    if directed:
        kept = greatest_flows(flow, 2 * edges, seed)
    else:
        mirror = mirror_of(rows, threads)
        kept = mirror.spread(greatest_flows(mirror.gather(flow)[0], edges, seed).view(np.uint8)) > 0
    return matrix_of(select(rows, kept, threads), flow[kept])


def _two_way(flow: sp.csr_array, threads: int | None) -> tuple[Rows, np.ndarray]:
    """Symmetric rows, and each entry's flow in both directions together."""
    try:
        checked(matrix_of(rows_of(flow)), "flow", threads=threads)
    except ValueError:  # the user has dropped the stored zeros
        total = sp.csr_array(flow + flow.T)
        return rows_of(total), total.data
    mirror = mirror_of(rows_of(flow), threads)
    forward, backward = mirror.gather(flow.data)
    return rows_of(flow), mirror.spread(forward + backward)
