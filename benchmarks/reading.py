"""Reading an edge list, beside the least that any reader must do."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
import scipy.sparse as sp

import spikeflow as sf
from common import Options, in_turn, show

_ROWS, _NODES = 8_000_000, 200_000


def main(_: Options) -> None:
    """Rows in random order, of which a few repeat or are loops. All use every core."""
    rng = np.random.default_rng(1)
    (u, v), weight = rng.integers(_NODES, size=(2, _ROWS)), rng.normal(size=_ROWS).round(6)
    names = pa.array([f"cell_{node}" for node in range(_NODES)])
    tables = {
        "numbers": {"source": u, "target": v},
        "numbers and weights": {"source": u, "target": v, "weight": weight},
        "text labels and weights": {
            "source": names.take(u),
            "target": names.take(v),
            "weight": weight,
        },
    }
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"{name}.csv") for name in tables]
        for file, columns in zip(files, tables.values(), strict=True):
            options = pyarrow.csv.WriteOptions(quoting_style="none")
            pyarrow.csv.write_csv(pa.table(columns), file, options)
        calls = [*(partial(_bare, f) for f in files[:2]), *(partial(_ours, f) for f in files)]
        # Each is timed on its second call in a row. Ours hands Arrow's memory back to the system,
        # and the peer would otherwise pay for getting it again.
        found = in_turn(*(call for call in calls for _ in range(2)))[1::2]
    rows = []
    for name, (ours, arcs), peer in zip(tables, found[2:], (0, 1, 1), strict=True):
        bare, matrix = found[peer]
        assert arcs == matrix.count_nonzero() - np.count_nonzero(matrix.diagonal())
        rows.append({"columns": name, "ours, s": ours, "× the peer's time": ours / bare})
    show(f"An edge list of {_ROWS:,} rows", rows)


def _ours(file: Path) -> int:
    directed = sf.read_network(file).directed
    assert directed is not None
    return int(directed.nnz)


def _bare(file: Path) -> sp.csr_array:
    u, v, *weight = (column.to_numpy() for column in pyarrow.csv.read_csv(file).columns)
    return sp.csr_array((weight[0] if weight else np.ones(len(u)), (u, v)), (_NODES, _NODES))
