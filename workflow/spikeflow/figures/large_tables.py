"""Read what a figure needs of a table that may not fit in memory."""

from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from spikeflow.basics.amounts import as_count
from spikeflow.figures.layout import MOST_ROWS
from spikeflow.storage.parquet import provenance, read, read_blocks
from spikeflow.storage.schemas import FIT, FIT_POINT, FITTED_GRAPH, POINT

_ROWS_AT_ONCE = 100_000


def rows_to_draw(file: Path, replicates: int, most: int = MOST_ROWS) -> tuple[pd.DataFrame, str]:
    """Whole graphs, with a note if they are not all: first replicates go, then the last points."""
    rows = provenance(file)["rows"]
    if rows <= most:
        return read(file).to_pandas(), ""
    kept, blocks = max(replicates * most // rows, 1), []
    note = f"Drawn from the first {as_count(kept, 'replicate')} of each point" * (kept < replicates)
    for block in read_blocks(file, rows=_ROWS_AT_ONCE):
        blocks.append(block.filter(pc.less(block["replicate"].fill_null(0), kept)))
        if sum(map(len, blocks)) > 2 * most:
            table = pa.Table.from_batches(blocks).to_pandas()
            graph = table.groupby(POINT.names, dropna=False, sort=False).ngroup()
            whole = max(graph.max(), 1)  # the last may be cut off
            note = f"{note or 'Drawn'}, for the first {whole:,} points only"
            return table[graph < whole], f"{note}. The table has all."
    return pa.Table.from_batches(blocks).to_pandas(), f"{note}. The table has all." * bool(note)


def group_means(file: Path) -> pd.DataFrame:
    """The rows of the table `fit`, averaged over the subjects of each group."""
    keys = ["group", *FIT_POINT.names, "seed", "replicate"]
    scores = [name for name in FIT.names if name not in (*keys, *FITTED_GRAPH.names)]

    def summed(rows: pd.DataFrame) -> pd.DataFrame:
        return rows.groupby(keys, dropna=False, sort=False, as_index=False).sum()

    parts = []
    for block in read_blocks(file, rows=_ROWS_AT_ONCE):
        rows = block.select([*keys, *scores]).to_pandas()
        parts.append(summed(rows.join(rows[scores].notna().add_suffix("_known"))))
    sums = summed(pd.concat(parts))
    means = sums[keys].assign(**{name: sums[name] / sums[f"{name}_known"] for name in scores})
    means = means.astype({"edges": int, "observed_edges": int})
    return means.assign(network=means["group"], subject=None)[FIT.names]
