"""Read GraphML, GML, GEXF and adjacency lists with NetworkX. Nodes keep the file's order."""

import io
import re
from pathlib import Path
from typing import Any

import numpy as np

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import Cells, cells_of_records
from spikeflow.user_files.edge_table import weight_column
from spikeflow.user_files.headers import axes_in, named_column, with_role
from spikeflow.user_files.listing import Entries, Listing
from spikeflow.user_files.opening import open_bytes, suffix_of, text_blocks
from spikeflow.user_files.options import Reading

GRAPH_SUFFIXES = (".graphml", ".gml", ".gexf", ".adjlist")


def read_graph(path: Path, reading: Reading) -> Listing:
    """The graph, with the names and positions that its nodes carry."""
    graph = _parsed(path)
    if not len(graph):
        raise InputError("there is no data in the file")
    number = {node: k for k, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    u, v = (np.array([number[edge[end]] for edge in edges], np.int32) for end in (0, 1))
    defaults = graph.graph.get("edge_default", {})
    attributes = cells_of_records([defaults | data for _, _, data in edges], "edge")
    others = [
        k for k, name in enumerate(attributes.names or []) if name not in ("id", "networkx_key")
    ]
    column, possible = weight_column(attributes, others, reading) if edges else (None, [])
    weight = None
    if column is not None:
        weight = attributes.numbers([column], "weight")[:, 0]
        unstated = np.array([not text for text in attributes.texts(column)])
        weight[unstated] = 1  # the formats' default, which Gephi does not write
        reading.count(int(unstated.sum()), "gave {} edge(s) without a weight the weight 1")
    defaults = graph.graph.get("node_default", {})
    nodes = cells_of_records([defaults | data for _, data in graph.nodes(data=True)], "node")
    return Listing(
        "graph",
        _names(nodes, reading) or list(map(str, graph)),
        Entries(u, v, weight, lambda k: f"the edge from {edges[k][0]!r} to {edges[k][1]!r}"),
        directed=None if suffix_of(path) == ".adjlist" else graph.is_directed(),
        positions=None if reading.coordinates else _positions(nodes, reading),
        possible_weights=possible,
    )


def _parsed(path: Path) -> Any:
    import networkx as nx

    with open_bytes(path, limits.FREE_TEXT_BYTES) as stream:
        if suffix_of(path) == ".gexf":
            # NetworkX knows the versions by their addresses, and newer ones differ little.
            xml = re.sub(
                rb'xmlns="[^"]*gexf.net/[^"]*"',
                b'xmlns="http://www.gexf.net/1.2draft"',
                stream.read(),
                count=1,
            )
            return nx.read_gexf(io.BytesIO(xml))
        if suffix_of(path) == ".graphml":
            # Published files hold fractions in attributes that they declare as integers.
            xml = re.sub(rb"""attr\.type=["']\w+["']""", b'attr.type="string"', stream.read())
            return nx.read_graphml(io.BytesIO(xml), force_multigraph=True)
        text = "".join(text_blocks(stream))
    if suffix_of(path) == ".adjlist":
        return nx.parse_adjlist(filter(str.strip, text.splitlines()), create_using=nx.MultiDiGraph)
    # Published files repeat edges without declaring a multigraph.
    return nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1", text, count=1), label=None)


def _names(nodes: Cells, reading: Reading) -> list[str] | None:
    """The first attribute that gives each node a name of its own."""
    names = nodes.names or []
    if "label" in reading.columns and not (reading.labels or reading.coordinates):
        return nodes.texts(named_column(reading.columns["label"], names, len(names)))
    for column in with_role("label", names):
        labels = nodes.texts(column)
        if len(set(labels)) == len(labels) and all(labels):
            return labels
    return None


def _positions(nodes: Cells, reading: Reading) -> np.ndarray | None:
    names = nodes.names or []
    wanted = reading.columns.get("coordinates", [])
    axes = [named_column(axis, names, len(names)) for axis in wanted] or axes_in(names)
    if not axes or not (wanted or all(map(nodes.is_numeric, axes))):
        return None
    positions = nodes.numbers(axes, "coordinate")
    unplaced = int((~np.isfinite(positions).all(axis=1)).sum())
    reading.count(unplaced, "ignored the positions, which {} node(s) lack")
    return None if unplaced else positions
