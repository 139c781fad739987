"""Write a stored spike-flow graph as GraphML, streaming, so that its size does not matter."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

import numpy as np

from spikeflow.basics.errors import InputError
from spikeflow.graph.pairs import pair_keys
from spikeflow.storage.atomic import whole_file
from spikeflow.storage.parquet import read_array, read_arrays
from spikeflow.storage.stored import load

_TYPES = {"i": "long", "f": "double", "O": "string"}
_CHUNK = 1 << 16
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_RETURN = {"\r": "&#13;"}  # a bare one would be read back as a line feed


def write_graphml(folder: str | Path, output: str | Path) -> None:
    """Export a stored graph, with positions, charges, flows and weights.

    The synapse's weight is `synaptic_weight`: Gephi would take `weight` for the edge's strength,
    and drop the edges where it is negative.

    Args:
        folder: `results/` followed by a `folder` from the runs table.
        output: The file to write.
    """
    stored = load(folder)
    run = stored.folder.absolute().parent
    if not ((stored.folder / "graph.parquet").is_file() and (run / "flow.parquet").is_file()):
        raise InputError(
            f"{folder} holds no spike-flow graph; give a folder that ends in threshold=... "
            "or keep=..."
        )
    nodes = {"charge": read_array(run / "charges.parquet", "charge")}
    labels = stored.labels or map(str, range(len(nodes["charge"])))
    nodes["label"] = np.array(
        [escape(_NOT_IN_XML.sub("\ufffd", label), _RETURN) for label in labels], object
    )
    if stored.positions is not None:
        nodes |= dict(zip("xyz", stored.positions.T, strict=True))
    edges = {
        name: read_array(run / "flow.parquet", name)
        for name in ("source", "target", "forward", "backward")
    }
    edges["synaptic_weight"] = read_array(run.parent / "synapses.parquet", "weight")
    _, (source, target, flow) = read_arrays(stored.inputs["graph"], "source", "target", "flow")
    keep = pair_keys(edges["source"], edges["target"]).searchsorted(pair_keys(source, target))
    edges = {name: values[keep] for name, values in edges.items()} | {"flow": flow}
    ends = [edges.pop("source"), edges.pop("target")]
    with whole_file(output) as file:
        file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
        file.write(b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
        for owner, attributes in (("node", nodes), ("edge", edges)):
            for name, values in attributes.items():
                kind = f'attr.name="{name}" attr.type="{_TYPES[values.dtype.kind]}"'
                file.write(f'<key id="{name}" for="{owner}" {kind}/>\n'.encode())
        file.write(b'<graph edgedefault="undirected">\n')
        file.writelines(_elements("node", 'id="%s"', [np.arange(len(nodes["charge"]))], nodes))
        file.writelines(_elements("edge", 'source="%s" target="%s"', ends, edges))
        file.write(b"</graph>\n</graphml>\n")


def _elements(
    tag: str, identity: str, ids: list[np.ndarray], data: dict[str, Any]
) -> Iterator[bytes]:
    values = "".join(f'<data key="{name}">%s</data>' for name in data)
    template, columns = f"<{tag} {identity}>{values}</{tag}>\n", [*ids, *data.values()]
    for first in range(0, len(ids[0]), _CHUNK):
        rows = zip(*(column[first : first + _CHUNK].tolist() for column in columns), strict=True)
        yield "".join(template % row for row in rows).encode()
