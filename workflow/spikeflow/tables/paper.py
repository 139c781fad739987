"""The paper's Table 1, and the runs of a sweep that can be set beside it."""

from typing import NamedTuple

import pandas as pd

from spikeflow.basics.arrow import Row
from spikeflow.basics.paper import PAPER
from spikeflow.basics.parameters import AXES


class PaperRow(NamedTuple):
    """The paper gives no radius: this is the one that holds its neurons at density 10."""

    radius: float
    neurons: int
    synapses: int
    edge_density: str  # as printed, since the number of digits matters
    clustering: float


TABLE_1 = (
    PaperRow(5, 3155, 180_000, "0.038", 0.243),
    PaperRow(10, 12568, 800_000, "0.010", 0.207),
    PaperRow(12.5, 19531, 1_300_000, "0.006", 0.198),
    PaperRow(14, 24630, 1_700_000, "0.005", 0.194),
    PaperRow(15, 28501, 2_000_000, "0.004", 0.191),
    PaperRow(17.5, 38322, 2_600_000, "0.0035", 0.187),
    PaperRow(20, 50241, 3_500_000, "0.0027", 0.183),
    PaperRow(21.5, 58244, 4_100_000, "0.0023", 0.182),
)


def at_paper_settings(table: pd.DataFrame) -> pd.DataFrame:
    """The rows at the paper's parameters: run until frozen, or else as long as the author did."""
    matches = pd.Series(True, table.index)
    for axis in AXES:
        values = table[axis.name]
        if axis.name not in PAPER:  # it is missing where it does not apply
            matches &= values.isna() | values.isin([axis.kind.one(axis.name, axis.default)])
        elif axis.name not in ("radius", "iterations"):
            matches &= values.isin(PAPER[axis.name])
    table = table[matches]
    frozen, authors = (table[table.iterations == str(each)] for each in PAPER["iterations"])
    return frozen if len(frozen) else authors


def table1_rows(runs: pd.DataFrame) -> list[Row]:
    """Ours are means over replicates, and missing where the sweep lacks the paper's point."""
    runs = at_paper_settings(runs)
    rows = []
    for paper in TABLE_1:
        ours = runs[(runs.radius == paper.radius) & (runs.alpha == -2.5)]
        rows.append(
            {f"paper_{key}": value for key, value in paper._asdict().items()}
            | {"paper_edge_density": float(paper.edge_density), "radius": paper.radius}
            | ours[["neurons", "edge_density", "clustering", "clustering_closed"]].mean().to_dict()
            | {"synapses": ours.flow_synapses.mean(), "replicates": len(ours)}
        )
    return rows
