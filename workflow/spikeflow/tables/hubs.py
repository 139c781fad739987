"""The neurons that gather charge, over a point's replicates."""

import math

import numpy as np
import pyarrow as pa
from scipy.stats import rankdata

from spikeflow.analyses.hubs import NODE
from spikeflow.basics.arrow import BOOL, FLOAT, INT, Row, columns, table_of
from spikeflow.basics.errors import InputError
from spikeflow.tables.hubs_agreement import (
    beyond,
    expected_from_degree,
    inner,
    mean_of_known,
    mean_pairwise,
    rank_scores,
    reliability,
    spearman,
)

_TOP = 10  # one neuron in so many
_OUTSIDE = 0.025  # of the replicates, at each end of their range

_STATISTICS = (
    *("degree", "degree_sd"),
    *(f"charge_received{part}" for part in ("", "_sd", "_low", "_median", "_high")),
    *("final_charge", "final_charge_sd", "charged_share"),
    *("rank", "rank_sd", "rank_low", "rank_high", "top_share"),
    *("expected_from_degree", "residual", "first_run", "second_run"),
)
HUBS = columns(columns(replicate=INT), NODE, **dict.fromkeys(_STATISTICS, FLOAT))
SUMMARY = columns(
    columns(replicates=INT, same_neurons=BOOL),
    columns(stability=FLOAT, stability_beyond_degree=FLOAT, reliability=FLOAT),
    columns(degree_spearman_single=FLOAT, degree_spearman_mean=FLOAT),
)


def over_replicates(replicates: list[pa.Table], same_neurons: bool = True) -> dict[str, pa.Table]:
    """`hubs` has a row for each neuron, and `hubs_summary` one row. Without `same_neurons`, node k
    of one replicate is not node k of another: each then keeps its rows, and none are compared."""
    if not replicates:
        raise InputError("replicates: at least one is needed")
    summary: Row = {"replicates": len(replicates), "same_neurons": same_neurons}
    if same_neurons:
        if len(sizes := {len(table) for table in replicates}) > 1:
            raise InputError(
                f"same_neurons: the replicates have {min(sizes):,} to {max(sizes):,} neurons"
            )
        hubs = _of_neurons(replicates, None)
        if len(hubs):
            summary |= _agreement(replicates)
    else:
        hubs = pa.concat_tables(_of_neurons([one], index) for index, one in enumerate(replicates))
        each = [_agreement([one])["degree_spearman_single"] for one in replicates if len(one)]
        summary["degree_spearman_single"] = mean_of_known(np.array(each))
    return {"hubs": hubs, "hubs_summary": table_of(SUMMARY, [summary])}


def _agreement(replicates: list[pa.Table]) -> Row:
    charge, degree = _stacked(replicates, "charge_received"), _stacked(replicates, "degree")
    scores, degree_scores = rank_scores(charge), rank_scores(degree)
    return {
        "stability": mean_pairwise(scores),
        "stability_beyond_degree": mean_pairwise(beyond(scores, degree_scores)),
        "reliability": reliability(charge),
        "degree_spearman_single": mean_of_known(inner(scores, degree_scores)),
        "degree_spearman_mean": spearman(charge.mean(axis=0), degree.mean(axis=0)),
    }


def _of_neurons(replicates: list[pa.Table], replicate: int | None) -> pa.Table:
    """Rank 1 received most. Ties share their mean rank, so a run that never moved has no top."""
    runs, neurons = len(replicates), len(replicates[0])
    if not neurons:
        return HUBS.empty_table()
    values = {
        name: _stacked(replicates, name) for name in ("degree", "charge_received", "final_charge")
    }
    charge, missing = values["charge_received"], np.full(neurons, np.nan)
    values["rank"] = rankdata(-charge, axis=1)
    data = {}
    for name, each in values.items():
        data[name] = each.mean(axis=0)
        data[f"{name}_sd"] = each.std(axis=0, ddof=1) if runs > 1 else missing
    for name in ("charge_received", "rank"):
        for end, share, method in (("low", _OUTSIDE, "lower"), ("high", 1 - _OUTSIDE, "higher")):
            ends = np.quantile(values[name], share, axis=0, method=method)  # type: ignore[call-overload]
            data[f"{name}_{end}"] = ends if runs > 1 else missing
    expected = expected_from_degree(data["charge_received"], data["degree"])
    data |= {
        "replicate": pa.repeat(pa.scalar(replicate, INT), neurons),
        "charge_received_median": np.median(charge, axis=0),
        "charged_share": np.mean(values["final_charge"] > 0, axis=0),
        "rank": rankdata(-data["charge_received"]),  # of the mean, not the mean of ranks
        "top_share": np.mean(values["rank"] <= math.ceil(neurons / _TOP), axis=0),
        "expected_from_degree": expected,
        "residual": np.log2((1 + data["charge_received"]) / (1 + expected)),
        "first_run": charge[0],
        "second_run": charge[1] if runs > 1 else missing,
    }
    return table_of(
        HUBS, data | {name: replicates[0][name].combine_chunks() for name in NODE.names}
    )


def _stacked(replicates: list[pa.Table], name: str) -> np.ndarray:
    return np.array([table[name].to_numpy() for table in replicates], float)
