"""The graphs that a table's rows belong to, and how their runs ended."""

import numpy as np
import pandas as pd

from spikeflow.basics.amounts import as_count
from spikeflow.basics.parameters import AXES, RUN

GRAPH_KEY = ["network", *(axis.name for axis in AXES), "replicate"]
_RUN_KEY = ["network", *(axis.name for axis in AXES if axis.level <= RUN), "replicate"]
ENDINGS = {"unfrozen": "did not freeze", "unmoved": "never moved"}


def numbered(table: pd.DataFrame, names: list[str]) -> np.ndarray:
    """For each row, the number of its combination of these columns, in order of appearance."""
    return table.groupby(names, dropna=False, sort=False).ngroup().to_numpy()


def graphs_of(table: pd.DataFrame, runs: pd.DataFrame) -> tuple[pd.DataFrame, np.ndarray]:
    """A row for each graph, with its point and ENDINGS; and the graph of each row of `table`."""
    graph_of_row = numbered(table, GRAPH_KEY)
    firsts = np.unique(graph_of_row, return_index=True)[1]
    graphs = table[GRAPH_KEY].iloc[firsts].reset_index(drop=True)
    unmoved = (runs.transfers == 0) & runs.iterations.ne("0")  # which asks for the bare structure
    ended = {"unfrozen": runs.stop_reason == "limit", "unmoved": unmoved}
    for ending, chosen in ended.items():
        graphs[ending] = _among(graphs[_RUN_KEY], runs.loc[chosen, _RUN_KEY])
    return graphs, graph_of_row


def endings_note(graphs: pd.DataFrame) -> str:
    """Marks cannot show a run that has no value, so the runs are also counted."""
    runs = graphs.dropna(subset="replicate").drop_duplicates(_RUN_KEY)
    counts = [f"{runs[name].sum():,} {what}" for name, what in ENDINGS.items() if runs[name].any()]
    return f"Of {as_count(len(runs), 'run')} here, {' and '.join(counts)}." if counts else ""


def _among(rows: pd.DataFrame, others: pd.DataFrame) -> np.ndarray:
    if rows.empty or others.empty:
        return np.zeros(len(rows), bool)
    number = numbered(pd.concat([rows, others]), list(rows.columns))
    return np.isin(number[: len(rows)], number[len(rows) :])
