"""Distributions of degree and of charge, with power-law fits (Clauset, Shalizi and Newman 2009)."""

from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.analyses.bent_tails import BENDS
from spikeflow.analyses.power_law import fit_power_law
from spikeflow.basics.arrow import FLOAT, INT, TEXT, columns, table_of
from spikeflow.dynamics.result import Run
from spikeflow.graph.csr import Matrix, checked
from spikeflow.network.result import Network

COLUMNS = columns(
    columns(quantity=TEXT, value=INT, neurons=INT, share=FLOAT, mean_support=FLOAT),
    columns(exponent=FLOAT, exponent_se=FLOAT, cut_off=INT, tail_neurons=INT, ks_distance=FLOAT),
    **{f"{name}_{part}": FLOAT for name in BENDS for part in ("log_ratio", "p")},
)


def measure(graph: Any, run: Run | None = None, network: Network | None = None) -> pa.Table:
    """For the workflow."""
    return degrees(graph, run, network.weights if network else None)


def degrees(graph: Matrix, run: Run | None = None, weights: Matrix | None = None) -> pa.Table:
    """The distributions of degree and of charge, with a power law fitted to their tails.

    Args:
        graph: A symmetric matrix. Every nonzero entry off the diagonal is an edge.
        run: If given, `charge_received` and `final_charge` are added. The last gets no fit.
        weights: If given, each row has the mean support (−Σw) of the neurons at its value.

    Returns:
        An Arrow table with a row for each value of each quantity. Its columns are under `degrees`
        in docs/columns.md.
    """
    quantities = {"degree": np.diff(checked(graph, "graph").indptr)}
    if run is not None:
        quantities |= {"charge_received": run.flow.sum(axis=0), "final_charge": run.charge}
    support = np.full(len(quantities["degree"]), np.nan)
    if weights is not None:
        support = -checked(weights, "weights", weighted=True).sum(axis=1)
    rows = []
    for quantity, each in quantities.items():
        fit = {} if quantity == "final_charge" else fit_power_law(each)
        values, group, counts = np.unique(each, return_inverse=True, return_counts=True)
        for value, count, total in zip(values, counts, np.bincount(group, support), strict=True):
            row = {
                "quantity": quantity,
                "value": value,
                "neurons": count,
                "share": count / len(each),
            }
            rows.append(row | {"mean_support": total / count} | fit)
    return table_of(COLUMNS, rows)
