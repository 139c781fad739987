"""The middle and the range of a series' replicates at each x.

The ends of a range are values that replicates took. So whatever the measure, they are possible.
"""

import numpy as np
import pandas as pd
from pandas.api.typing import DataFrameGroupBy

from spikeflow.figures.panel import Panel
from spikeflow.figures.parameters import evenly_chosen

_OUTSIDE = 0.025  # at each end
_TAIL_STEPS = 150


def summarised(series: pd.DataFrame, panel: Panel, flags: list[str]) -> pd.DataFrame:
    """In order: `x`, `y`, `low`, `high`, the number of `graphs`, and whether any has each flag."""
    if panel.fill:
        return _of_distributions(series, panel).assign(**series[flags].any())
    places = series.groupby(series[panel.by or panel.x].fillna(0))
    y = places[panel.y]
    summary = (
        places[flags]
        .any()
        .assign(
            x=places[panel.x].mean(),
            y=middles(places, panel),
            low=y.quantile(_OUTSIDE, "lower"),
            high=y.quantile(1 - _OUTSIDE, "higher"),
            graphs=places.graph_id.nunique(),
        )
    )
    if panel.spread:
        summary["spread"] = places[panel.spread].mean()
    return summary.reset_index(drop=True).sort_values("x")


def middles(places: DataFrameGroupBy, panel: Panel) -> pd.Series:
    """The mean at each place. A diameter stays a whole number, as the lower median."""
    y = places[panel.y]
    return y.quantile(0.5, "lower") if panel.y == "diameter" else y.mean()


def _of_distributions(series: pd.DataFrame, panel: Panel) -> pd.DataFrame:
    """Every replicate counts at every x, also at those for which it has no row."""
    x = series[panel.x].to_numpy(float)
    steps = np.unique(x)
    if panel.fill == "tail":
        steps = _tail_steps(steps)
    elif "y" not in panel.log:  # let the line come down to 0
        steps = np.append(steps, steps[-1] + 1)
    graphs, graph = np.unique(series.graph_id, return_inverse=True)
    values = np.zeros((len(steps), len(graphs)))
    step = np.searchsorted(steps, x, "right") - 1
    np.maximum.at(values, (step, graph), series[panel.y].to_numpy(float))
    if panel.fill == "tail":
        values = np.maximum.accumulate(values[::-1])[::-1]
    return pd.DataFrame(
        {
            "x": steps,
            "y": values.mean(axis=1),
            "low": np.quantile(values, _OUTSIDE, axis=1, method="lower"),
            "high": np.quantile(values, 1 - _OUTSIDE, axis=1, method="higher"),
            "graphs": len(graphs),
        }
    )


def _tail_steps(values: np.ndarray) -> np.ndarray:
    """Enough of the sorted values to trace a tail, on a linear or a logarithmic axis."""
    logarithmic = np.geomspace(1, max(values[-1], 1), _TAIL_STEPS)
    places = np.searchsorted(values, logarithmic).clip(max=len(values) - 1)
    return np.union1d(values[places], evenly_chosen(values, _TAIL_STEPS))
