"""Communities over a point's replicates."""

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.arrow import FLOAT, INT, columns, table_of

_MEASURES = ("modularity", "null_modularity", "communities", "isolated", "participation")
SUMMARY = columns(
    replicates=INT, **{f"{name}{suffix}": FLOAT for name in _MEASURES for suffix in ("", "_sd")}
)


def over_replicates(replicates: list[pa.Table], same_neurons: bool) -> dict[str, pa.Table]:
    """Means and standard deviations over the graphs that have a value. A graph's participation is
    the mean of its nodes'. No node is matched between graphs, so `same_neurons` does not matter."""
    graphs = pd.DataFrame([_of_graph(table) for table in replicates if len(table)], None, _MEASURES)
    graphs = graphs.astype(float)
    row = {"replicates": len(replicates), **graphs.mean(), **graphs.std().add_suffix("_sd")}
    return {"communities_summary": table_of(SUMMARY, [row])}


def _of_graph(table: pa.Table) -> dict[str, float | None]:
    repeated = {name: table[name][0].as_py() for name in _MEASURES}
    return repeated | {"participation": pc.mean(table["participation"]).as_py()}
