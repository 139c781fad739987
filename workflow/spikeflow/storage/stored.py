"""Read the stored network, run and graph of a point back into memory."""

from functools import cached_property
from pathlib import Path

import numpy as np
import scipy.sparse as sp

from spikeflow.basics.errors import InputError
from spikeflow.dynamics.result import SNAPSHOT, Run
from spikeflow.graph.csr import Rows, matrix_of
from spikeflow.graph.mirror import Mirror, select
from spikeflow.network.result import Network
from spikeflow.storage.inputs import Inputs
from spikeflow.storage.parquet import read, read_array, read_arrays


class Stored:
    """The results of a network, a run or a graph. Each is read when first asked for."""

    def __init__(self, inputs: Inputs, threads: int | None) -> None:
        self.inputs, self.folder, self.threads = inputs, inputs.folder, threads

    @cached_property
    def network(self) -> Network:
        """The structural network."""
        return Network(*self._synapses(), self.positions, self.labels, self.threads)

    @property
    def weights(self) -> sp.csr_array:
        """The network's matrix, read anew, and from no file but that of its synapses."""
        return Network(*self._synapses(), threads=self.threads).weights

    @cached_property
    def positions(self) -> np.ndarray | None:
        """The neurons' x, y and z, if they have any."""
        neurons = read(self.inputs["neurons"], list("xyz"))
        return None if neurons["x"].null_count else np.column_stack(neurons.columns)

    @cached_property
    def labels(self) -> list[str] | None:
        """The neurons' names in the user's file."""
        labels = read(self.inputs["neurons"], ["label"])["label"]
        return None if labels.null_count else labels.to_pylist()

    @cached_property
    def run(self) -> Run:
        """The simulation. Its `first_used` is the earlier of each synapse's two directions."""
        return self.inputs.shared("flow", self._read_run)

    @cached_property
    def graph(self) -> sp.csr_array:
        """The spike-flow graph, or a compared graph. Every edge is True."""
        return matrix_of(Mirror(_rows(self.inputs["graph"])[0], self.threads).rows())

    @property
    def weighted_graph(self) -> sp.csr_array:
        """The graph with each edge's flow. A compared graph has no flow, so its edges are 1."""
        if read(self.inputs["graph"], ["flow"])[0].null_count:
            return self.graph.astype(np.int64)
        upper, (flow,) = _rows(self.inputs["graph"], "flow")
        mirror = Mirror(select(upper, flow > 0, self.threads), self.threads)
        return matrix_of(mirror.rows(), mirror.spread(flow[flow > 0]))

    @property
    def directed(self) -> sp.csr_array:
        """A compared graph with its file's directions. An undirected edge goes both ways."""
        rows, _ = _rows(self.inputs["directions"])
        return matrix_of(rows) if len(rows.neighbour) else self.graph

    def _synapses(self) -> tuple[Rows, np.ndarray]:
        upper, (weights,) = _rows(self.inputs["synapses"], "weight")
        return upper, weights

    def _read_run(self, file: Path) -> Run:
        table, mirror = read(self.inputs["snapshots"]), Mirror(_rows(file)[0], self.threads)
        flow = mirror.spread(*read_arrays(file, "forward", "backward")[1])
        return Run(
            charge=read_array(self.inputs["charges"], "charge"),
            flow=matrix_of(mirror.rows(), flow),
            stop_reason=table["stop_reason"][-1].as_py(),
            snapshots=np.rec.fromarrays(table.drop_columns("stop_reason").columns, SNAPSHOT),
            first_used=mirror.spread(read_array(file, "first_used")),
        )


def load(folder: str | Path, *, threads: int | None = None) -> Stored:
    """Open results that the workflow has stored.

    Args:
        folder: `results/` followed by a `folder` from the runs table, or the folder of a run, a
            network or a compared graph.

    Returns:
        An object that reads its `network`, `run` or `graph` when first asked for it.
    """
    if not Path(folder).is_dir():
        raise InputError(f"there is no folder {folder}")
    own = Path(folder).absolute()
    places = [*reversed(own.parents[:2]), own]
    files = {file.stem: file for place in places for file in place.glob("*.parquet")}
    return Stored(Inputs(Path(folder), files), threads)


def _rows(file: Path, *values: str) -> tuple[Rows, list[np.ndarray]]:
    """A list of synapses, and some of its other columns."""
    record, (source, target, *arrays) = read_arrays(file, "source", "target", *values)
    start = np.searchsorted(source, np.arange(record["neurons"] + 1, dtype=np.int32))
    return Rows(start.astype(np.uint32), target.view(np.uint32)), arrays
