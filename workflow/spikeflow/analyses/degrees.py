"""Distributions of degree and of charge, with power-law fits (Clauset, Shalizi and Newman 2009)."""

import warnings
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import FLOAT, INT, TEXT, columns, table_of
from spikeflow.dynamics.result import Run
from spikeflow.graph.csr import checked

_LEAST_TAIL, _LEAST_DISTINCT, _CUT_OFFS_TRIED = 50, 4, 40
_LEAST_CUT_OFF = 6  # below this, whole numbers are too coarse for a continuous law
_ALTERNATIVES = {"lognormal": "lognormal", "truncated": "truncated_power_law"}

COLUMNS = columns(
    columns(quantity=TEXT, value=INT, neurons=INT, share=FLOAT, mean_support=FLOAT),
    columns(exponent=FLOAT, exponent_se=FLOAT, cut_off=INT, tail_neurons=INT, ks_distance=FLOAT),
    **{f"{name}_{part}": FLOAT for name in _ALTERNATIVES for part in ("log_ratio", "p")},
)


def degrees(graph: Any, run: Run, weights: Any) -> pa.Table:
    """The distributions of `degree`, `charge_received` and `final_charge`, each with the mean
    support (-Σw) of the neurons at each value. The first two repeat their fit in each row."""
    support = -checked(weights, "weights", weighted=True).sum(axis=1)
    quantities = {
        "degree": np.diff(checked(graph, "graph").indptr),
        "charge_received": run.flow.sum(axis=0),
        "final_charge": run.charge,
    }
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


def fit_power_law(values: Any) -> dict[str, float]:
    """Fit the tail of whole numbers by maximum likelihood. Empty if there is too little of a tail.

    The cut-off is the one with the least Kolmogorov–Smirnov distance, among 40 that leave tails of
    log-spaced sizes. The standard error takes it as given. A log-likelihood ratio below 0 favours
    the alternative, and its p says whether that could be chance.
    """
    import powerlaw  # it loads matplotlib

    whole = np.sort(np.asarray(values, float))
    whole = whole[whole >= _LEAST_CUT_OFF]
    distinct, first, counts = np.unique(whole, return_index=True, return_counts=True)
    if len(whole) < _LEAST_TAIL:
        return {}
    # The library's discrete laws underflow on steep tails. So each value is spread evenly over the
    # interval that rounds to it, and the continuous laws are fitted, in units of the cut-off.
    spread = (
        whole + (np.arange(len(whole)) - first.repeat(counts) + 0.5) / counts.repeat(counts) - 0.5
    )
    sizes = np.geomspace(_LEAST_TAIL, len(whole), _CUT_OFFS_TRIED).round().astype(int)
    with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
        # The library's own range stops at 3, and would report that for any steeper tail.
        free = {"alpha": [0, None]}
        fits = {
            cut: powerlaw.Fit(
                spread[whole >= cut] / (cut - 0.5), xmin=1, parameter_ranges=free, verbose=0
            )
            for cut in np.intersect1d(whole[-sizes], distinct[:-_LEAST_DISTINCT])
        }
        if not fits:
            return {}
        cut_off = min(fits, key=lambda cut: fits[cut].power_law.D)
        best = fits[cut_off]
        result = {
            "exponent": best.power_law.alpha,
            "exponent_se": (best.power_law.alpha - 1) / np.sqrt(best.n),
            "cut_off": int(cut_off),
            "tail_neurons": int(best.n),
            "ks_distance": best.power_law.D,
        }
        for name, law in _ALTERNATIVES.items():
            result[f"{name}_log_ratio"], result[f"{name}_p"] = best.distribution_compare(
                "power_law", law
            )
    return result
