"""Figs. 6 and 7: time and throughput against threads."""

import pandas as pd
from matplotlib.figure import Figure

from spikeflow.figures.key import Key
from spikeflow.figures.style import INK, Look


def scaling(timings: pd.DataFrame, stage: str, unit: str) -> Figure:
    """Perfect scaling is drawn only up to the number of cores."""
    rows = timings[timings.stage == stage]
    cores, first = rows.cores.iloc[0], rows.iloc[0]
    gain = rows.threads.clip(upper=cores)
    measured: Look = {"color": INK, "marker": "o"}
    ideal: Look = {"color": "0.55", "linestyle": "--"}
    figure = Figure(figsize=(7, 2.7))
    times, rates = figure.subplots(1, 2)
    for axes, values, perfect, name in (
        (times, rows.seconds, first.seconds / gain, "time (s)"),
        (rates, rows.per_second / 1e6, first.per_second / 1e6 * gain, f"million {unit} per second"),
    ):
        axes.plot(rows.threads, perfect, **ideal)
        axes.plot(rows.threads, values, **measured)
        axes.set(
            xlabel="threads",
            ylabel=name,
            xticks=rows.threads,
            ylim=(0, 1.1 * max(*values, *perfect)),
        )
    millions = first.per_second * first.seconds / 1e6
    figure.suptitle(
        f"{stage.capitalize()}: {first.neurons:,} neurons, {millions:.0f} million {unit}"
    )
    perfect_label = f"perfect scaling on {cores} core{'s' * int(cores > 1)}"
    Key({"measured": measured, perfect_label: ideal}).add_to(figure)
    return figure
