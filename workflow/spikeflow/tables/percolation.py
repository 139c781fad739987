"""Where a point's graphs fall apart, over its replicates."""

import numpy as np
import pyarrow as pa

from spikeflow.analyses.percolation import ESTIMATES
from spikeflow.basics.arrow import FLOAT, INT, Row, columns, table_of
from spikeflow.tables.intervals import half_width

SUMMARY = columns(
    replicates=INT,
    critical_replicates=INT,
    neurons=FLOAT,
    **{name + part: FLOAT for name in ESTIMATES.names for part in ("", "_sd", "_low", "_high")},
)


def over_replicates(replicates: list[pa.Table], same_neurons: bool) -> dict[str, pa.Table]:
    """One row: each estimate's mean over the replicates that have it, its standard deviation, and
    Student's 95% interval for the mean."""
    runs = [table.slice(0, 1).to_pylist()[0] for table in replicates]
    values = {
        name: [run[name] for run in runs if run[name] is not None]
        for name in ("neurons", *ESTIMATES.names)
    }
    row: Row = {"replicates": len(runs), "critical_replicates": len(values["critical_threshold"])}
    for name, known in values.items():
        if known:
            row[name] = mean = np.mean(known)
        if len(known) > 1:
            row[f"{name}_sd"] = sd = np.std(known, ddof=1)
            reach = half_width(sd, len(known))
            row |= {f"{name}_low": mean - reach, f"{name}_high": mean + reach}
    return {"percolation_summary": table_of(SUMMARY, [row])}
