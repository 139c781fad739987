"""Tell from a unit's own files whether they are current, and store new ones without losing any.

A result's *recipe* is a digest of its stage's method, its settings and the content of its inputs.
It is stored in the file. So a stage that is run again and gives the same numbers costs the later
stages nothing.
"""

import os
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import DamagedFile
from spikeflow.basics.sources import digest_of
from spikeflow.storage.content import Result, verified
from spikeflow.storage.parquet import provenance, read, write
from spikeflow.storage.strict_json import strict
from spikeflow.storage.superseded import set_aside
from spikeflow.sweep.adoption import can_adopt, released_timing, repeats_release
from spikeflow.sweep.ledger import state_of
from spikeflow.sweep.points import UNSPOKEN, Point, point_of
from spikeflow.sweep.settings import precision_for
from spikeflow.sweep.stages import Stage, derived_files, kind_of
from spikeflow.sweep.terms import Terms

Record = dict[str, Any]


class Unit:
    """The work of one stage in one folder. Its inputs must be there."""

    def __init__(self, results: Path, stage: Stage, folder: str, terms: Terms) -> None:
        self.results, self.stage, self.folder, self.terms = results, stage, folder, terms
        self.inputs = terms.inputs(stage, str(results), folder)
        self.outputs = stage.outputs(str(results), folder)
        self.damaged: list[str] = []

    @cached_property
    def point(self) -> Point:
        """The parameters that the folder spells out."""
        return point_of(self.folder)

    @cached_property
    def precision(self) -> float | None:
        """Of sampled paths. Settings that leave this graph's paths exact are all the same."""
        if not self.stage.samples_paths:
            return None
        return precision_for(self.neurons, self.terms.settings)

    @property
    def neurons(self) -> int:
        """Of a unit whose first input lists synapses."""
        return int(self._input_records[0]["neurons"])

    @cached_property
    def recipe(self) -> str:
        """What the outputs are to be made from."""
        settings = self.precision if self.stage.samples_paths else self.terms.deciding
        contents = [record["content"] for record in self._input_records]
        return digest_of(self.stage.name, self.folder, self.terms.method, settings, contents)

    @cached_property
    def stored(self) -> dict[str, Record]:
        """The record of each output that is there and whole. The others go into `damaged`."""
        records = {}
        for stem, path in self.outputs.items():
            if path.endswith(".parquet") and os.access(path, os.F_OK):
                try:
                    records[stem] = verified(path)
                except DamagedFile:
                    self.damaged.append(path)
        return records

    def is_current(self) -> bool:
        """Whether computing the unit would give what is stored."""
        if len(self.stored) < len(self.outputs):
            return False
        if not any("recipes" in record for record in self.stored.values()):
            return can_adopt(self)
        return all(map(self._fits, self.stored.values()))

    def take_back(self, shelves: list[Path]) -> dict[str, Result] | None:
        """The results, if they were once superseded and now fit again."""
        if timed := released_timing(self):
            return {"scaling": Result(read(timed))}
        for shelf in shelves:
            shelved = Unit(shelf, self.stage, self.folder, self.terms)
            records = shelved.stored
            if len(records) == len(self.outputs) and all(map(self._fits, records.values())):
                return {
                    stem: Result(read(path), records[stem].get("neurons"))
                    for stem, path in shelved.outputs.items()
                }
        return None

    def store(self, results: dict[str, Result], shelf: Path) -> int:
        """Write the results. Returns how many files that they supersede went to the shelf."""
        contents = {stem: result.content() for stem, result in results.items()}
        changed = [stem for stem, old in self.stored.items() if old["content"] != contents[stem]]
        stale = self._made_from(changed) + [Path(self.outputs[stem]) for stem in changed]
        if not repeats_release(self):
            # A file without a recipe cannot say if it was made from what is now lost.
            orphans = self._made_from([stem for stem in results if stem not in self.stored])
            stale = [path for path in orphans if path not in stale and _no_recipe(path)] + stale
        for path in [*stale, *map(Path, self.damaged)]:
            set_aside(path, self.results, shelf)
        for stem, result in results.items():
            same = {} if stem in changed else self.stored.get(stem, {})
            write(
                self.outputs[stem],
                result.table,
                parameters=self.point,
                **self.terms.settings,
                **({} if result.neurons is None else {"neurons": result.neurons}),
                **({"defaults": UNSPOKEN} if UNSPOKEN else {}),
                method=self.terms.method,
                recipes=sorted({self.recipe, *same.get("recipes", ())}),
                content=contents[stem],
            )
        return len(stale)

    def _fits(self, record: Record) -> bool:
        """Folders leave some axes out at their default, so a changed default is checked here."""
        then, now = record.get("defaults", {}), strict(UNSPOKEN)
        same_defaults = all(then[axis] == now[axis] for axis in then.keys() & now.keys())
        return same_defaults and self.recipe in record.get("recipes", ())

    @cached_property
    def _input_records(self) -> list[Record]:
        return [_record_of(path, state_of([path])) for path in self.inputs.values()]

    def _made_from(self, stems: list[str]) -> list[Path]:
        names = derived_files(tuple(stems), kind_of(self.folder))
        below = os.walk(f"{self.results}/{self.folder}") if names else ()
        return [Path(place, name) for place, _, files in below for name in files if name in names]


@lru_cache(16)
def _record_of(path: str, _state: str) -> Record:
    record = provenance(path)
    return record if "content" in record else verified(path)


def _no_recipe(path: Path) -> bool:
    try:
        return path.suffix != ".parquet" or "recipes" not in provenance(path)
    except DamagedFile:  # its own job will name it
        return False
