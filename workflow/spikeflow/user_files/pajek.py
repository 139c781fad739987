"""Read Pajek's .net files.

NetworkX's reader needs a line for every vertex, merges vertices of one name, and takes only the
first edge of each line of an `*Edgeslist`.
"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from spikeflow.basics import limits
from spikeflow.basics.errors import InputError
from spikeflow.user_files.cells import is_number
from spikeflow.user_files.listing import Entries, Listing
from spikeflow.user_files.opening import check_nodes, open_bytes, text_blocks

_WORD = re.compile(r'"([^"]*)"|(\S+)')
_START = re.compile(rb"(?im)^[^\w\n]{0,9}\*vertices\s")


def is_pajek(path: Path) -> bool:
    """Whether the file has Pajek's heading. Plain edge lists are called .net too."""
    with open_bytes(path, limits.FREE_TEXT_BYTES) as stream:
        return bool(_START.search(stream.read(1 << 16)))


def read_pajek(path: Path) -> Listing:
    """The vertices in the order of their numbers. Their positions are only a drawing's."""
    size, row, names = 0, 0, {}
    links: list[tuple[int, int, float, int, bool]] = []  # ends, weight, line, whether an arc
    section = ""
    for line, words in _lines(path):
        try:
            if words[0].startswith("*"):
                if words[0].lower() == "*vertices":
                    if size:
                        break  # a project file goes on with partitions and other networks
                    size = int(words[1])
                section, row = words[0].lower(), 0
            elif section == "*vertices":
                names[int(words[0])] = words[:2][-1]
            elif section == "*matrix":
                row += 1
                if len(words) != size:
                    raise ValueError
                cells = enumerate(map(float, words), 1)
                links += [(row, column, weight, line, True) for column, weight in cells if weight]
            elif section in ("*edges", "*arcs"):
                weight = float(words[2]) if words[2:] and is_number(words[2]) else 1.0
                links.append((int(words[0]), int(words[1]), weight, line, section == "*arcs"))
            elif section in ("*edgeslist", "*arcslist"):
                is_arc = section == "*arcslist"
                links += [(int(words[0]), int(end), 1.0, line, is_arc) for end in words[1:]]
        except ValueError, IndexError:
            raise InputError(
                f"line {line}: {' '.join(words)[:60]!r} does not fit {section or words[0]}"
            ) from None
    check_nodes(size, len(links) + len(names))
    directed = any(link[4] for link in links)
    if directed:  # among arcs, an edge goes both ways
        links += [(v, u, *rest) for u, v, *rest in links if not rest[2]]  # type: ignore[misc]
    u, v, weights, lines, _ = np.array(links, float).reshape(-1, 5).T
    for k in np.flatnonzero((np.minimum(u, v) < 1) | (np.maximum(u, v) > size))[:1]:
        raise InputError(f"line {lines[k]:.0f}: the vertices are numbered from 1 to {size}")
    if size < 1:
        raise InputError("there is no data in the file")
    entries = Entries(
        u.astype(np.int32) - 1, v.astype(np.int32) - 1, weights, lambda k: f"line {lines[k]:.0f}"
    )
    labels = [names.get(number, str(number)) for number in range(1, size + 1)]
    return Listing("graph", labels, entries, directed=directed)


def _lines(path: Path) -> Iterator[tuple[int, list[str]]]:
    lines = (
        line
        for block in text_blocks(open_bytes(path, limits.FREE_TEXT_BYTES))
        for line in block[:-1].split("\n")
    )
    for number, line in enumerate(lines, 1):
        words = [quoted or bare for quoted, bare in _WORD.findall(line)]
        if words and not words[0].startswith(("%", "#")):
            yield number, words
