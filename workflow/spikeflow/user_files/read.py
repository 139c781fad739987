"""Read a user's network from any supported format."""

import logging
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from spikeflow.basics.amounts import as_count
from spikeflow.basics.errors import InputError
from spikeflow.basics.parameters import DEFAULT, checked_values
from spikeflow.basics.shapes import law_of
from spikeflow.basics.streams import FILE_SIGNS
from spikeflow.kernel.random import generator
from spikeflow.network.generate import wire
from spikeflow.network.result import Network
from spikeflow.network.weights import draw_weights
from spikeflow.user_files.cells import Cells
from spikeflow.user_files.coordinates import neurons_in, refuse_wrong_unit
from spikeflow.user_files.edge_table import as_edges
from spikeflow.user_files.edges import Edges, edges_of
from spikeflow.user_files.formats import content_of
from spikeflow.user_files.headers import holds_coordinates, listed
from spikeflow.user_files.listing import Listing
from spikeflow.user_files.matrix_table import as_matrix
from spikeflow.user_files.opening import blaming
from spikeflow.user_files.options import Reading, checked_options
from spikeflow.user_files.regions import distinct, with_regions

_log = logging.getLogger(__name__)
_ONLY_FOR_GRAPHS = ("threshold", "keep", "directed", "symmetrize", "coordinates", "labels")


def read_network(
    file: str | Path,
    *,
    alpha: float = -2.5,
    law: str = DEFAULT["law"],
    decay_length: float = DEFAULT["decay_length"],
    weight_mean: float = DEFAULT["weight_mean"],
    weight_sd: float = DEFAULT["weight_sd"],
    scale: float = DEFAULT["scale"],
    seed: int = DEFAULT["seed"],
    threads: int | None = None,
    measure_only: bool = False,
    **options: Any,
) -> Network:
    """Read one graph from a file, or wire a file of coordinates by Eq. 1.

    Weights that the file lacks are drawn as in the model. `alpha` to `weight_sd` are as in
    `generate`.

    Args:
        file: An edge list, a matrix, a graph file or coordinates.
        scale: For coordinates, the distance in their unit that counts as 1 in Eq. 1.
        measure_only: Whether the weights will go unused, so that a file need not say which of its
            columns they are.
        options: How to read the file, such as `keep=0.1`, `subject=2` or `weights="signed"`.
            docs/own-networks.md lists them.

    Returns:
        The network. Its `reading` says what the file was taken for.
    """
    law, alpha, decay_length = checked_values(law=law, alpha=alpha, decay_length=decay_length)
    mean, sd = checked_values(weight_mean=weight_mean, weight_sd=weight_sd)
    scale, seed = checked_values(scale=scale, seed=seed)
    path = Path(file).expanduser()
    options = checked_options(options, str(path))
    reading = Reading(**options, threads=threads)
    with blaming(path):
        if holds_coordinates(path, options):
            kind, reading.format = "coordinates", "coordinates"
            labels, positions = _neurons(path, reading)
            network = wire(
                positions,
                alpha,
                law=law,
                decay_length=decay_length,
                weight_mean=mean,
                weight_sd=sd,
                scale=scale,
                seed=seed,
                threads=threads,
            )
            if scale == 1:
                refuse_wrong_unit(positions, len(network.upper_weights))
            reading.notes.append(
                f"wired with {law_of(law, alpha, decay_length)} and scale {scale:g}"
            )
        else:
            listing = _listing(content_of(path, reading), reading)
            pa.default_memory_pool().release_unused()  # the cells' memory, for NumPy to use
            _require_weight_column(listing, reading, measure_only)
            listing = with_regions(listing, reading)
            kind, labels, edges = listing.kind, listing.labels, edges_of(listing, reading, seed)
            weights = _own_weights(edges, reading, seed, measure_only)
            count = len(edges.upper.neighbour)
            network = Network(
                edges.upper,
                draw_weights(count, mean, sd, seed, threads) if weights is None else weights,
                None if listing.positions is None else _in_space(listing.positions),
                threads=threads,
                directed=edges.directed,
                weights_drawn=weights is None,
            )
    network = replace(network, labels=distinct(labels, reading))
    summary = _summary(path, kind, network, reading)
    _log.info("%s", summary)
    return replace(network, reading=summary)


def read_positions(file: str | Path, **options: Any) -> np.ndarray:
    """The x, y and z of each region in a file, in the order in which `read_network` wires them."""
    path = Path(file).expanduser()
    reading = Reading(**checked_options(options | {"format": "coordinates"}, str(path)))
    with blaming(path):
        return _in_space(_neurons(path, reading)[1])


def _neurons(path: Path, reading: Reading) -> tuple[list[str], np.ndarray]:
    for option in _ONLY_FOR_GRAPHS:
        if getattr(reading, option) is not None:
            raise InputError(f"the file has only coordinates; remove `{option}`")
    if reading.weights not in (None, "drawn"):
        raise InputError("the file has only coordinates, so weights are drawn; remove `weights`")
    content = content_of(path, reading)
    if isinstance(content, Cells):
        return neurons_in(content, reading)
    if content.positions is None:
        raise InputError(f"this is a {content.kind} without coordinates; remove `format`")
    return content.labels, content.positions


def _listing(content: Cells | Listing, reading: Reading) -> Listing:
    if isinstance(content, Listing):
        return content
    if len(content.columns) < 2:
        raise InputError(
            "the table has one column; separate columns by commas, tabs or spaces, "
            "or set `separator`"
        )
    is_edges = reading.format == "edges" or content.konect or "source" in reading.columns
    if not is_edges and (matrix := as_matrix(content, reading)):
        return matrix
    if reading.format == "matrix":
        raise InputError(
            f"{len(content)} rows and {len(content.columns)} columns are not a square matrix"
        )
    return as_edges(content, reading)


def _require_weight_column(listing: Listing, reading: Reading, measure_only: bool) -> None:
    selects = reading.threshold is not None or reading.keep is not None
    if listing.possible_weights and (selects or not (measure_only or reading.weights == "drawn")):
        raise InputError(
            f"the weight could be {listed(listing.possible_weights)}, or there may be none; "
            "set `columns: {weight: NAME}` or `columns: {weight: none}`"
        )


def _own_weights(
    edges: Edges, reading: Reading, seed: int, measure_only: bool
) -> np.ndarray | None:
    """None if the weights are to be drawn."""
    if reading.weights is None and (edges.weights is None or edges.only_ones):
        reading.notes.append("no weights" if measure_only else "no weights, so they are drawn")
        return None
    if reading.weights == "drawn":
        reading.notes.append("weights drawn as in the model")
        return None
    if edges.weights is None:
        raise InputError(f"`weights: {reading.weights}` needs weights, and the file has none")
    if reading.weights == "signed":
        reading.notes.append("signs drawn at random")
        return np.abs(edges.weights) * generator(seed, FILE_SIGNS).choice(
            [-1.0, 1.0], len(edges.weights)
        )
    return edges.weights


def _in_space(positions: np.ndarray) -> np.ndarray:
    return np.pad(positions, ((0, 0), (0, 3 - positions.shape[1])))


def _summary(path: Path, kind: str, network: Network, reading: Reading) -> str:
    if kind != "coordinates":
        kind = f"{'undirected' if network.directed is None else 'directed'} {kind}"
    nodes, edges = len(network.upper.start) - 1, len(network.upper_weights)
    line = f"{path}: {kind}, {as_count(nodes, 'node')} and {as_count(edges, 'edge')}"
    if network.directed is not None:
        line += f" ({network.directed.nnz:,} with direction)"
    for option in ("threshold", "keep"):
        if (value := getattr(reading, option)) is not None:
            line += f" at {option} {value:g}{' (absolute)' * reading.absolute}"
    return line + "\n  " + "; ".join(reading.notes) if reading.notes else line
