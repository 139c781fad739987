"""Read the stored network, run and graph of a point back into memory."""

from functools import cached_property
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from spikeflow.basics.errors import InputError
from spikeflow.dynamics.result import SNAPSHOT, Run
from spikeflow.graph.csr import Rows, matrix_of
from spikeflow.graph.mirror import Mirror
from spikeflow.network.result import Network
from spikeflow.storage.parquet import provenance, read, read_array


class Stored:
    """The results in a folder and in the folders above it. Each is read when first asked for."""

    def __init__(self, folder: str | Path, threads: int | None = None) -> None:
        self.folder, self.threads = Path(folder), threads

    @cached_property
    def network(self) -> Network:
        """The structural network."""
        file = self._find("synapses.parquet")
        return Network(
            self._upper(file), read_array(file, "weight"), self.positions, self.labels, self.threads
        )

    @cached_property
    def positions(self) -> np.ndarray | None:
        """The neurons' x, y and z, if they have any."""
        neurons = read(self._find("neurons.parquet"), list("xyz"))
        return None if neurons["x"].null_count else np.column_stack(neurons.columns)

    @cached_property
    def labels(self) -> list[str] | None:
        """The neurons' names in the user's file."""
        labels = read(self._find("neurons.parquet"), ["label"])["label"]
        return None if labels.null_count else labels.to_pylist()

    @cached_property
    def run(self) -> Run:
        """The simulation. Its `first_used` is the earlier of each synapse's two directions."""
        file, table = self._find("flow.parquet"), read(self._find("snapshots.parquet"))
        mirror = Mirror(self._upper(file), self.threads)
        flow = mirror.spread(read_array(file, "forward"), read_array(file, "backward"))
        return Run(
            charge=read_array(self._find("charges.parquet"), "charge"),
            flow=matrix_of(mirror.rows(), flow),
            stop_reason=table["stop_reason"][-1].as_py(),
            snapshots=np.rec.fromarrays(table.drop_columns("stop_reason").columns, SNAPSHOT),
            first_used=mirror.spread(read_array(file, "first_used")),
        )

    @cached_property
    def graph(self) -> sp.csr_array:
        """The spike-flow graph, or a compared graph. Every edge is True."""
        return matrix_of(Mirror(self._upper(self._find("graph.parquet")), self.threads).rows())

    def _upper(self, file: Path) -> Rows:
        neurons = np.arange(provenance(file)["neurons"] + 1, dtype=np.int32)
        start = np.searchsorted(read_array(file, "source"), neurons).astype(np.uint32)
        return Rows(start, read_array(file, "target").view(np.uint32))

    def _find(self, name: str) -> Path:
        folder = self.folder.absolute()
        for place in (folder, *folder.parents[:2]):
            if (place / name).is_file():
                return place / name
        raise InputError(f"there is no {name} in {self.folder} or in the two folders above it")


def load(folder: str | Path, *, threads: int | None = None) -> Stored:
    """Open a folder of results: `results/` followed by a `folder` from the runs table."""
    if not Path(folder).is_dir():
        raise InputError(f"there is no folder {folder}")
    return Stored(folder, threads)
