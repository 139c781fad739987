"""Find the units of a sweep that are missing, stale or damaged."""

import time
from collections.abc import Callable

from spikeflow.basics.errors import DamagedFile
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.desk import Desk
from spikeflow.sweep.fits import units_before
from spikeflow.sweep.ledger import Ledger, entry_for, state_of
from spikeflow.sweep.methods import method_of
from spikeflow.sweep.points import folder_at
from spikeflow.sweep.resources import Load
from spikeflow.sweep.stages import FIT, SCALING, SCALING_FOLDER, Stage, kind_of, stages_before
from spikeflow.sweep.terms import Terms, TermsOf

_EXAMINE_FOR = 60  # seconds; what is left then is examined by the jobs, side by side
_MOST_NAMED = 10


class Survey:
    """Which units of a sweep may have to be computed."""

    def __init__(self, sweep: Sweep, desk: Desk, tidy: bool, say: Callable[[str], None]) -> None:
        self._sweep, self._desk, self._say = sweep, desk, say
        self._ledger = Ledger(desk.folder)
        self._known = self._ledger.read(tidy)
        self._examining, self._named = 0.0, 0
        self.loads: dict[Stage, dict[str, Load]] = {}
        self.pending: dict[Stage, set[str]] = {}

    def add(self, stage: Stage) -> None:
        """Look at a stage, after those that it reads from."""
        level = {SCALING_FOLDER: Load(0, 0)} if stage is SCALING else self._sweep.loads[stage.level]
        kinds, results = tuple(stage.reads), str(self._desk.results)
        self.loads[stage] = {f: load for f, load in level.items() if f.startswith(kinds)}
        self.pending[stage] = pending = set()
        terms = TermsOf(
            stage, method_of(stage, self._desk.folder), self._sweep.config, self._sweep.fits
        )
        before = {
            kind: [(each.level, self.pending[each]) for each in stages_before(stage, kind)]
            for kind in kinds
        }
        for folder in self.loads[stage]:
            waits = any(f and folder_at(folder, at) in f for at, f in before[kind_of(folder)])
            if stage is FIT:
                read = units_before(self._sweep.fits[folder])
                waits = any(place in self.pending[each] for each, place, _ in read)
            if waits or not self._is_current(stage, results, folder, terms(folder)):
                pending.add(folder)

    def _is_current(self, stage: Stage, results: str, folder: str, terms: Terms) -> bool:
        try:
            outputs = state_of(stage.outputs(results, folder).values())
            inputs = state_of(terms.inputs(stage, results, folder).values())
        except FileNotFoundError:
            return False
        entry = entry_for(terms.digest, folder, inputs, outputs)
        if entry in self._known:
            return True
        if self._examining < _EXAMINE_FOR and self._examine(stage, folder, terms):
            self._ledger.add(entry)
            return True
        return False

    def _examine(self, stage: Stage, folder: str, terms: Terms) -> bool:
        from spikeflow.sweep.units import Unit  # it loads Arrow, which most plans do not need

        began, before = time.monotonic(), self._examining
        unit = Unit(self._desk.results, stage, folder, terms)
        try:
            current = unit.is_current()
        except DamagedFile:  # an input: the job will name it
            current = False
        for path in unit.damaged[: max(_MOST_NAMED - self._named, 0)]:
            self._say(f"{path} is damaged, and will be rebuilt.")
            self._named += 1
        self._examining += time.monotonic() - began
        if before < 2 <= self._examining:
            self._say("Reading stored results that are new to this version or this folder.")
        return current
