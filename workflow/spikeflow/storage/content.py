"""A digest of the numbers in a result, whatever wrote the file and however it was encoded."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import pyarrow as pa

from spikeflow.basics.errors import DamagedFile
from spikeflow.storage.parquet import BLOCK, provenance, read_blocks


class Result(NamedTuple):
    """What goes into one file. A list of synapses also says how many neurons there are."""

    table: pa.Table
    neurons: int | None = None

    def content(self) -> str:
        """The digest."""
        blocks = self.table.combine_chunks().to_batches(BLOCK)
        return _digest(blocks, self.neurons)


def verified(path: str | Path) -> dict[str, Any]:
    """Read all of a file, and return its record with `content`. Raises `DamagedFile`."""
    record = provenance(path)
    content = _digest(read_blocks(path), record.get("neurons"))
    if record.setdefault("content", content) != content:
        raise DamagedFile(path)
    return record


def _digest(blocks: Iterable[pa.RecordBatch], neurons: int | None) -> str:
    digest = hashlib.sha256(repr(neurons).encode())
    for block in filter(len, blocks):
        digest.update(repr(block.schema.names).encode())
        for column in block.columns:
            is_numbers = pa.types.is_integer(column.type) or pa.types.is_floating(column.type)
            plain = is_numbers and not column.null_count
            digest.update(column.to_numpy().data if plain else ascii(column.to_pylist()).encode())
    return digest.hexdigest()[:32]
