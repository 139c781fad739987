"""Write one of a study's tables, as Parquet and as CSV."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa

from spikeflow.jobs.job import Job
from spikeflow.storage.parquet import read_blocks, write_parts
from spikeflow.tables.readable import write_csv

_ROWS_AT_ONCE = 100_000


def write_table(job: Job, stem: str, parts: Iterable[pa.Table], **provenance: Any) -> list[Path]:
    """There must be a part, even if it is empty. All need not fit in memory. Returns the files."""
    file, later = job.home / f"tables/{stem}.parquet", _joined(parts)
    first = next(later)
    schema = first.schema.remove_metadata()
    write_parts(file, schema, chain([first], later), job.provenance | provenance)
    blocks = read_blocks(file, rows=_ROWS_AT_ONCE)
    write_csv(file.with_suffix(".csv"), map(pa.table, blocks), schema)
    return [file, file.with_suffix(".csv")]


def _joined(parts: Iterable[pa.Table]) -> Iterator[pa.Table]:
    """Each part becomes a row group, and thousands of small ones are slow to read."""
    waiting, rows = [], 0
    for part in parts:
        waiting.append(part)
        if (rows := rows + len(part)) >= _ROWS_AT_ONCE:
            yield pa.concat_tables(waiting).combine_chunks()
            waiting, rows = [], 0
    if waiting:
        yield pa.concat_tables(waiting).combine_chunks()
