"""A finished study, read from its folder alone. Any of its tables may be absent."""

import json
import os
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from spikeflow.basics.parameters import GRAPH, axes_of
from spikeflow.storage.schemas import COMPARISON, FIT_BEST, POINT, RUNS


class Study:
    """The description, tables and figures in `home`."""

    def __init__(self, home: Path) -> None:
        self.home = home
        self.description: dict[str, Any] = json.loads((home / "study.json").read_text("utf-8"))
        self.config: dict[str, Any] = self.description["config"]
        self.software = f"spikeflow {self.description['spikeflow']}"

    def file(self, stem: str) -> Path:
        """Where a table would be."""
        return self.home / "tables" / f"{stem}.parquet"

    def rows(self, stem: str) -> int:
        """How many a table has; none if it is absent."""
        return pq.read_metadata(self.file(stem)).num_rows if self.file(stem).exists() else 0

    def table(
        self, stem: str, columns: list[str] | None = None, where: pc.Expression | None = None
    ) -> pa.Table | None:
        """None if it is absent or was written without rows."""
        if not self.rows(stem):
            return None
        return pq.read_table(self.file(stem), columns=columns, filters=where)

    @cached_property
    def graphs(self) -> pd.DataFrame:
        """A row for each spike-flow graph."""
        return self._frame("runs", RUNS)

    @cached_property
    def runs(self) -> pd.DataFrame:
        """A row for each simulation, which may give several graphs."""
        cuts = [axis.name for axis in axes_of(GRAPH)]
        return self.graphs.drop_duplicates([name for name in POINT.names if name not in cuts])

    @cached_property
    def observed(self) -> pd.DataFrame:
        """A row for each compared graph."""
        return self._frame("comparison", COMPARISON, pc.field("kind") == "empirical")

    @cached_property
    def fitted(self) -> pd.DataFrame:
        """A row for each group of observed graphs and each model, the group's best first."""
        best = self._frame("fit_best", FIT_BEST, pc.field("network") == pc.field("group"))
        place = best.groupby("group", sort=False).ngroup()
        return best.assign(place=place).sort_values(["place", "ks_energy"])

    @cached_property
    def file_names(self) -> dict[str, str]:
        """Of the user's files, without the folders that all share: those say nothing to a reader,
        and may be private."""
        paths = {file: os.path.abspath(file) for file in self.description["files"]}  # noqa: PTH100
        shared = os.path.commonpath([Path(path).parent for path in paths.values()] or [Path("/")])
        return {file: os.path.relpath(path, shared) for file, path in paths.items()}

    @property
    def analyses(self) -> list[str]:
        """The built-in ones that gave a table."""
        return [name for name in self.config["analyses"] if self.rows(name)]

    @property
    def measures(self) -> dict[str, str]:
        """The name and file of each of the user's own that gave a table."""
        given = self.config.get("measures", {})
        return {name: file for name, file in given.items() if self.rows(name)}

    def _frame(
        self, stem: str, schema: pa.Schema, where: pc.Expression | None = None
    ) -> pd.DataFrame:
        table = self.table(stem, where=where)
        return (schema.empty_table() if table is None else table).to_pandas()
