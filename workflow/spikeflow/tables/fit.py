"""The rows that describe a fit."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.arrow import Row, table_of
from spikeflow.fitting.energy import STATISTICS, Observed, Profile
from spikeflow.fitting.search import Best, Scores, Target
from spikeflow.storage.schemas import FIT_SCORES
from spikeflow.tables.intervals import half_width

_SHARES = np.linspace(0, 1, 201)


def scores_table(grid: Scores, graphs: Sequence[Profile]) -> pa.Table:
    """A row for each point, replicate and graph, which are given by their numbers."""
    numbers = np.indices(grid.edges.shape).reshape(3, -1)
    data = dict(zip(("point", "replicate", "graph"), numbers, strict=True))
    edges = np.array([len(graph.edge_length) for graph in graphs])
    data |= {"edges": grid.edges.ravel(), "observed_edges": edges[data["graph"]]}
    data |= {f"ks_{name}": grid.statistics[..., k].ravel() for k, name in enumerate(STATISTICS)}
    return table_of(FIT_SCORES, data | {"ks_energy": grid.energy.ravel()})


def best_columns(best: Best, target: Target, graphs: Sequence[Profile]) -> Row:
    """A group's value in a fresh run is the mean over its subjects. Intervals are over runs."""
    observed, holdout = ([graphs[graph] for graph in part] for part in target)
    means = best.fresh.statistics.mean(axis=(0, 1))
    row = {f"ks_{name}": mean for name, mean in zip(STATISTICS, means, strict=True)}
    row |= _with_interval("ks_energy", best.fresh)
    row |= {"grid_ks_energy": best.grid_energy, "fresh_runs": len(best.fresh.edges)}
    row["enough_edges"] = bool((best.fresh.edges == [len(g.edge_length) for g in observed]).all())
    if holdout:
        against = Observed(holdout)
        row["floor_ks_energy"] = np.mean([against.statistics(g).max(axis=1) for g in observed])
        row |= _with_interval("holdout_ks_energy", best.held_out)
    return row


def at_edge(best: Mapping[str, Any], points: Sequence[Mapping[str, Any]]) -> str | None:
    """The parameters that were swept, and whose best value is the first or last that was tried."""
    names = []
    for name, value in best.items():
        if isinstance(value, int | float) and math.isfinite(value):
            tried = {point[name] for point in points if name in point}
            tried = {math.inf if isinstance(each, str) else each for each in tried}  # `frozen`
            names += [name] * (len(tried) > 1 and value in (min(tried), max(tried)))
    return ", ".join(names) or None


def distribution_rows(group: str, sources: Mapping[str, Sequence[Profile]]) -> list[Row]:
    """Quantiles of each statistic, pooled over each source's graphs."""
    rows = []
    for source, profiles in sources.items():
        for statistic, samples in zip(STATISTICS, zip(*profiles, strict=True), strict=False):
            if len(pooled := np.concatenate(samples)):
                values = np.quantile(pooled, _SHARES, method="inverted_cdf")
                shared = {"group": group, "source": source, "statistic": statistic}
                rows += [
                    shared | {"share": s, "value": v} for s, v in zip(_SHARES, values, strict=True)
                ]
    return rows


def _with_interval(name: str, scores: Scores) -> Row:
    energy = scores.energy.mean(axis=1)
    mean, half = energy.mean(), half_width(energy.std(ddof=1), len(energy))
    return {name: mean, f"{name}_low": max(mean - half, 0), f"{name}_high": min(mean + half, 1)}
