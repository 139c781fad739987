"""The models side by side, each at its best point."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.figures.fit_parts import (
    MODEL_COLOURS,
    model_label,
    models_in,
    nothing_fitted,
    of_whole_groups,
    shown_groups,
    span,
)
from spikeflow.figures.key import Key
from spikeflow.figures.lettering import write
from spikeflow.figures.style import INK, Look

_OBSERVED: Look = {"marker": "o", "markersize": 4.5, "linestyle": ""}
_HOLDOUT: Look = {"marker": "s", "markersize": 4, "linestyle": "", "markerfacecolor": "white"}
_SUBJECT: Look = {"marker": "o", "markersize": 2.4, "linestyle": "", "alpha": 0.5, "mew": 0}
_FLOOR: Look = {"color": "0.35", "linestyle": "--", "linewidth": 0.9}
_APART = 0.24  # a model's rows of marks, where models are 1 apart


def models(best: pd.DataFrame) -> Figure:
    """A panel for each group, on one scale of energy."""
    key = Key()
    groups = shown_groups(best, key)
    if not groups:
        return nothing_fitted()
    best = best[best["group"].isin(groups)]
    names = models_in(best.model)
    columns = 2 if len(groups) == 4 else min(len(groups), 3)
    rows, width = math.ceil(len(groups) / columns), {1: 4.2, 2: 3.0, 3: 2.5}[columns]
    figure = Figure(figsize=(width * columns + 0.7, (0.36 * len(names) + 0.75) * rows))
    grid = figure.subplots(rows, columns, squeeze=False, sharex=True, sharey=True).ravel()
    energies = best.filter(regex="^(holdout_|floor_)?ks_energy").astype(float)
    end = 1.08 * energies.max().max()
    grid[0].set(xlim=(0, end if end > 0 else 1), ylim=(len(names) - 0.45, -0.6))
    grid[0].set_yticks(range(len(names)), [model_label(name) for name in names])
    for index, (group, axes) in enumerate(zip(groups, grid, strict=False)):
        own = best[best["group"] == group]
        subjects = own["subject"].nunique()
        write(
            axes.set_title(""), f"{group} ({subjects:,} subjects)" if subjects > 1 else group, width
        )
        _draw_panel(axes, own, names, key)
        axes.tick_params(labelbottom=True)
        axes.grid(False, axis="y")
        if index + columns >= len(groups):
            axes.set_xlabel("KS energy (lower is better)")
    for spare in grid[len(groups) :]:
        spare.remove()
    if len(fresh := of_whole_groups(best).fresh_runs.dropna()):
        bars = ", and bars their 95% confidence intervals" if fresh.max() > 1 else ""
        means = f"Markers are means of {span(fresh, 'fresh run')} at the best point{bars}."
        key.notes.insert(0, means)
    key.add_to(figure)
    return figure


def _draw_panel(axes: Axes, best: pd.DataFrame, names: list[str], key: Key) -> None:
    whole = of_whole_groups(best)
    for row in whole.to_dict("records"):
        place, colour = names.index(row["model"]), MODEL_COLOURS[row["model"]]
        for column, y, look, label in (
            ("ks_energy", place, _OBSERVED, "against the fitted data"),
            ("holdout_ks_energy", place + _APART, _HOLDOUT, "against the holdout"),
        ):
            if not pd.isna(row[column]):
                ends = pd.Series([row[f"{column}_low"], row[f"{column}_high"]]).dropna()
                axes.plot(ends, [y] * len(ends), color=colour, linewidth=1.1)
                axes.plot(row[column], y, color=colour, **look)
                key.marks[label] = look | {"color": INK}
        subjects = best.ks_energy[best["subject"].notna() & (best.model == row["model"])].dropna()
        if len(subjects):
            scatter = np.random.default_rng(0).uniform(-0.08, 0.08, len(subjects))
            axes.plot(subjects, place - 1.2 * _APART + scatter, color=colour, **_SUBJECT)
            key.marks["one subject, at its own best point"] = _SUBJECT | {"color": INK}
        _caution(axes, row, place, key)
    if len(floor := whole.floor_ks_energy.dropna()):
        axes.axvline(floor.iloc[0], **_FLOOR)
        key.marks["floor: fitted data against holdout"] = _FLOOR


def _caution(axes: Axes, row: dict[str, Any], place: int, key: Key) -> None:
    """Say beside a marker why it may mislead, on the side that has more room."""
    words = []
    if not pd.isna(row["at_edge"]):
        words.append(f"† {row['at_edge']}")
        key.notes.append("† At the end of its grid: a wider grid may fit better.")
    if not pd.isna(row["enough_edges"]) and not row["enough_edges"]:
        words.append("‡")
        key.notes.append("‡ The model's graphs have fewer edges than the observed one.")
    taken = pd.Series([row[f"ks_energy{end}"] for end in ("", "_low", "_high")]).dropna()
    if words and len(taken):
        on_left = taken.mean() > axes.get_xlim()[1] / 2
        text = axes.annotate(
            "",
            (taken.min() if on_left else taken.max(), place),
            (-6 if on_left else 6, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            size=7,
            color=INK,
        )
        write(text, " ".join(words), 1.1)
