"""What the figures of a fit share: the models' looks, and a row of panels for each group."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from spikeflow.basics.amounts import as_count
from spikeflow.figures.grid import say
from spikeflow.figures.key import Key
from spikeflow.figures.lettering import write
from spikeflow.figures.parameters import evenly_chosen

MODEL_COLOURS = {
    "spike_flow": "#d55e00",
    "thinned": "#cc78bc",
    "spatial": "#029e73",
    "matching": "#0173b2",
}
MOST_GROUPS = 8


def model_label(model: str) -> str:
    """The model's name in print."""
    return model.replace("_", " ")


def models_in(names: pd.Series) -> list[str]:
    """The models that are named, always in the same order."""
    present = set(names.unique())
    return [model for model in MODEL_COLOURS if model in present]


def shown_groups(table: pd.DataFrame, key: Key) -> list[str]:
    """As many of the groups as stay readable, in the table's order."""
    groups = list(table["group"].unique())
    if len(groups) > MOST_GROUPS:
        key.notes.append(f"Shown: {MOST_GROUPS} of {len(groups):,} groups. The table has the rest.")
    return evenly_chosen(groups, MOST_GROUPS)


def of_whole_groups(table: pd.DataFrame) -> pd.DataFrame:
    """The rows of lone graphs and of cohorts' means, without those of single subjects."""
    return table[table.network == table["group"]]


def name_row(first: Axes, group: str, inches: float) -> None:
    """Write a group's name beside the first panel of its row, which is this tall."""
    name = first.annotate(
        "",
        (0, 0.5),
        (-7, 0),
        xycoords=(first.yaxis.label, "axes fraction"),
        textcoords="offset points",
        rotation=90,
        ha="right",
        va="center",
        multialignment="center",
        size=8.5,
        annotation_clip=False,
    )
    write(name, group, inches)


def nothing_fitted() -> Figure:
    """The figure of an empty table."""
    figure = Figure(figsize=(4, 1))
    say(figure.subplots(), "no values")
    return figure


def span(counts: pd.Series, noun: str) -> str:
    """Such as "1 run", "20 runs" or "5 to 20 runs"."""
    least, most = int(counts.min()), int(counts.max())
    return as_count(most, noun) if least == most else f"{least:,} to {as_count(most, noun)}"
