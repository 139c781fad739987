"""Batch a sweep's units into jobs, and say what those that are left will cost."""

import math
from collections import defaultdict
from dataclasses import dataclass
from functools import cache

from spikeflow.basics.amounts import as_count, as_size, as_time
from spikeflow.basics.parameters import GRAPH, NETWORK, RUN
from spikeflow.basics.sources import digest_of
from spikeflow.sweep.batches import Venue, share_out
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.fits import units_before
from spikeflow.sweep.points import folder_at
from spikeflow.sweep.resources import (
    disk_bytes,
    memory_mb,
    most_threads,
    seconds,
    simulation_seconds,
)
from spikeflow.sweep.stages import FIT, SCALING, Stage, kind_of, stages_before
from spikeflow.sweep.survey import Survey
from spikeflow.sweep.terms import ENTRIES

_WORTH_A_THREAD = 5  # seconds
_LONGEST = 230  # the SLURM plugin makes one folder name of all of a job's name


@dataclass
class Batch:
    """One job of a stage."""

    name: str
    stage: Stage
    is_own: bool  # of one expensive point
    after: list[str]  # the jobs whose results it reads
    work: list[tuple[str, float]]  # the folders that are left to do, with their seconds
    memory_mb: int
    disk_bytes: float

    @property
    def seconds(self) -> float:
        """On one thread."""
        return sum(each for _, each in self.work)


class Plan:
    """The jobs of a sweep. They cover stored units too, so the DAG is the same after a run."""

    def __init__(self, sweep: Sweep, survey: Survey, venue: Venue) -> None:
        self._config, self._survey, self.venue = sweep.config, survey, venue
        self._fits = sweep.fits
        self.batches: dict[str, Batch] = {}
        self._job_of: dict[Stage, dict[str, str]] = {}
        of_load = cache(simulation_seconds)
        runs = venue.expensive({run: of_load(load) for run, load in sweep.loads[RUN].items()})
        self._apart = runs | {folder_at(run, NETWORK) for run in runs}

    def add(self, stage: Stage) -> None:
        """Batch a stage that has been surveyed, after those that it reads from."""
        loads, pending = self._survey.loads[stage], self._survey.pending[stage]
        of_load = cache(lambda load: seconds(stage, load, self._config))
        times = {folder: of_load(load) for folder, load in loads.items()}
        self._job_of[stage] = {}
        for own, folders in share_out(times, self._apart, self.venue):
            after = sorted({job for folder in folders for job in self._jobs_before(stage, folder)})
            place = own if own and len(own) <= _LONGEST else f"batches/{digest_of(folders, after)}"
            place = "machine" if stage is SCALING else place
            left = [folder for folder in folders if folder in pending]
            sizes = {loads[folder] for folder in left or folders}
            batch = Batch(
                name=f"{place}/{stage.name}",
                stage=stage,
                is_own=own is not None,
                after=after,
                work=[(folder, round(times[folder], 4)) for folder in left],
                memory_mb=max(memory_mb(stage, load) for load in sizes),
                disk_bytes=sum(disk_bytes(stage, loads[folder]) for folder in left),
            )
            self.batches[batch.name] = batch
            self._job_of[stage] |= dict.fromkeys(folders, batch.name)

    def _jobs_before(self, stage: Stage, folder: str) -> list[str]:
        if stage is FIT:
            return [
                self._job_of[each][place] for each, place, _ in units_before(self._fits[folder])
            ]
        before = stages_before(stage, kind_of(folder))
        return [self._job_of[each][folder_at(folder, each.level)] for each in before]

    def jobs(self, *stages: Stage) -> list[str]:
        """The names of the stages' jobs."""
        return [name for name, batch in self.batches.items() if batch.stage in stages]

    def threads(self) -> dict[str, int]:
        """More than one only for a job that would otherwise keep the other cores waiting.

        Jobs side by side use cores better than threads do.
        """
        times = {name: batch.seconds for name, batch in self.batches.items()}
        share = sum(times.values()) / self.venue.width
        threads = {}
        for name, batch in self.batches.items():
            # The other stages come before or after a simulation, on its path.
            fair = max(share if batch.stage.name == "simulate" else share / 100, _WORTH_A_THREAD)
            wanted = math.ceil(times[name] / fair) if batch.is_own else 1
            threads[name] = max(min(wanted, most_threads(batch.stage)), 1)
        return threads

    def priorities(self) -> dict[str, int]:
        """Users' files come first, so that a mistake shows at once, then the longest chains of
        jobs. Timing comes last."""
        behind: dict[str, float] = defaultdict(float)
        for name, batch in reversed(self.batches.items()):
            behind[name] += 0 if batch.stage is SCALING else batch.seconds
            for earlier in batch.after:
                behind[earlier] = max(behind[earlier], behind[name])
        longest = max(behind.values(), default=0) or 1
        fixed = {SCALING.name: 1} | dict.fromkeys(ENTRIES, 1001)
        return {
            name: fixed.get(batch.stage.name, 2 + int(998 * math.sqrt(behind[name] / longest)))
            for name, batch in self.batches.items()
        }

    def forecast(self, *stages: Stage) -> str | None:
        """What is left of these stages, and its cost. None if nothing is."""
        batches = [batch for batch in self.batches.values() if batch.work and batch.stage in stages]
        if not batches:
            return None
        pending, counts = self._survey.pending, []
        for level, noun in ((NETWORK, "network"), (RUN, "run"), (GRAPH, "graph")):
            left = [
                pending[s] for s in stages if s.level == level and not (s.is_analysis or s is FIT)
            ]
            counts.append(as_count(len(set().union(*left)), noun))
        if analyses := sum(len(pending[stage]) for stage in stages if stage.is_analysis):
            counts.append(f"{as_count(analyses, 'result')} of analyses")
        if FIT in stages and pending[FIT]:
            counts.append(as_count(len(pending[FIT]), "fit"))
        files = sum(len(batch.work) * len(batch.stage.writes) for batch in batches)
        return (
            f"To do: {', '.join(counts[:-1])} and {counts[-1]}. Estimated: "
            f"{as_time(sum(batch.seconds for batch in batches))} of CPU time, up to "
            f"{as_size(2**20 * max(batch.memory_mb for batch in batches))} of memory a job, and "
            f"{as_size(sum(batch.disk_bytes for batch in batches))} of disk in "
            f"{as_count(files, 'file')}."
        )
