"""How the spike-flow graph falls apart as its threshold rises, beside random thinning."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import FLOAT, INT, Row, columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import checked_values
from spikeflow.basics.streams import PERCOLATION_THINNING
from spikeflow.dynamics.result import Run
from spikeflow.graph.csr import rows_of
from spikeflow.graph.forest import Merges, merges_of
from spikeflow.graph.mirror import mirror_of
from spikeflow.kernel.random import generator
from spikeflow.kernel.threads import parallel_map

# The same in every row of a run.
ESTIMATES = columns(
    critical_threshold=INT,
    critical_kept_share=FLOAT,
    critical_giant_share=FLOAT,
    critical_susceptibility=FLOAT,
    half_threshold=INT,
    thinned_critical_kept_share=FLOAT,
)
COLUMNS = columns(
    columns(
        threshold_scanned=INT,
        edges=INT,
        kept_share=FLOAT,
        largest_component=INT,
        components=INT,
        susceptibility=FLOAT,
        thinned_largest_component=INT,
        thinned_components=INT,
        thinned_susceptibility=FLOAT,
        neurons=INT,
    ),
    ESTIMATES,
)
MOST_ROWS = 400
# Whole thresholds, 20 to a decade. Every table has the graph at each, for means over replicates.
COMMON_THRESHOLDS = np.unique(np.append(0, 10 ** (np.arange(371) / 20)).round().astype(np.int64))


def percolation(
    run: Run, *, seed: int = 1, threads: int | None = None, all_rows: bool = False
) -> pa.Table:
    """How a run's graph falls apart as its threshold θ rises, beside random thinning.

    The susceptibility is Σ s(s − 1) / N over the sizes s of all components but the largest, and
    `critical_threshold` is where it peaks. The usual Σ s² would mostly count the single neurons
    that the graph sheds long before its core breaks.

    Args:
        run: A run, as `simulate` or `load` returned it.
        all_rows: Whether to return every row, and not at most 400. The estimates always come from
            all.

    Returns:
        An Arrow table with a row for θ = 0 and for each distinct two-way flow. Its columns are
        under `percolation` in docs/columns.md.
    """
    (seed,) = checked_values(seed=seed)
    if len(run.first_used) != run.flow.nnz:
        raise InputError(
            "run.flow has lost its stored zeros; pass the run as `simulate` returned it"
        )
    mirror = mirror_of(rows_of(run.flow), threads)
    flow, spare = mirror.gather(run.flow.data)
    flow += spare
    neurons, synapses = run.flow.shape[0], len(flow)
    ranks = _shuffled_ranks(spare, seed)
    by_flow, at_random = parallel_map(lambda s: merges_of(mirror.upper, s), [flow, ranks], threads)

    thresholds, edges = _distinct(flow)
    curve = {
        "threshold_scanned": thresholds,
        "edges": edges,
        "kept_share": edges / (synapses or np.nan),
        **_components(by_flow, thresholds, neurons),
        **_components(at_random, synapses - edges, neurons, "thinned_"),
    }
    estimates = _estimates(curve, neurons) | _thinned_estimate(at_random, synapses)
    rows = np.arange(len(thresholds))
    if len(rows) > MOST_ROWS and not all_rows:
        rows = _chosen_rows(thresholds, estimates)
    constant = dict.fromkeys(ESTIMATES.names) | estimates | {"neurons": neurons}
    return table_of(
        COLUMNS,
        {name: values[rows] for name, values in curve.items()}
        | {name: [value] * len(rows) for name, value in constant.items()},
    )


def _shuffled_ranks(room: np.ndarray, seed: int) -> np.ndarray:
    """0, 1, 2, ... in random order, made in place. The m greatest are a uniform choice of m."""
    room[:1], room[1:] = 0, 1
    np.cumsum(room, out=room)
    generator(seed, PERCOLATION_THINNING).shuffle(room)
    return room


def _distinct(flow: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """0 and each distinct flow, and how many synapses carry at least that. Sorts `flow`."""
    flow.sort()
    thresholds = np.union1d(np.append(0, flow[:1]), flow[1:][flow[1:] != flow[:-1]])
    return thresholds, len(flow) - np.searchsorted(flow, thresholds)


def _components(
    merges: Merges, thresholds: np.ndarray, neurons: int, prefix: str = ""
) -> dict[str, np.ndarray]:
    made = merges.made_at(thresholds)
    return {
        f"{prefix}largest_component": merges.largest[made],
        f"{prefix}components": neurons - made,
        f"{prefix}susceptibility": merges.other_pairs[made] / (neurons or np.nan),
    }


def _estimates(curve: dict[str, Any], neurons: int) -> Row:
    """What is already so at θ = 0, or at no θ, has no threshold: both give row 0."""
    estimates = {}
    if peak := curve["susceptibility"].argmax():
        estimates = {
            "critical_threshold": curve["threshold_scanned"][peak],
            "critical_kept_share": curve["kept_share"][peak],
            "critical_giant_share": curve["largest_component"][peak] / neurons,
            "critical_susceptibility": curve["susceptibility"][peak],
        }
    if below_half := (2 * curve["largest_component"] < neurons).argmax():
        estimates["half_threshold"] = curve["threshold_scanned"][below_half]
    return estimates


def _thinned_estimate(at_random: Merges, synapses: int) -> Row:
    """The same peak, sought synapse by synapse, since the flows' steps can be coarse."""
    undone = at_random.other_pairs[::-1].argmax()
    if not undone:
        return {}
    # The peak begins where this synapse is removed, and only those of higher rank are left.
    return {"thinned_critical_kept_share": 1 - (at_random.strength[-undone] + 1) / synapses}


def _chosen_rows(thresholds: np.ndarray, estimates: Row) -> np.ndarray:
    """The common thresholds and the estimated ones. The rest lie from half to twice the peak's."""
    critical = estimates.get("critical_threshold", 0)
    wanted = np.append(COMMON_THRESHOLDS, [critical, estimates.get("half_threshold", 0)])
    last = len(thresholds) - 1
    rows = np.unique(np.searchsorted(thresholds, wanted).clip(max=last))
    ends = np.searchsorted(thresholds, [critical / 2, critical * 2.0]).clip(max=last)
    return np.union1d(rows, np.linspace(ends[0], ends[1], MOST_ROWS - len(rows)).astype(int))
