"""Put a sweep's plan on the desk, in such a way that Snakemake runs just the jobs with work."""

import json
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from spikeflow.basics.amounts import as_size
from spikeflow.basics.errors import InputError
from spikeflow.basics.sources import PACKAGE, digest_of, file_digest
from spikeflow.storage.atomic import write_text
from spikeflow.storage.strict_json import dumps
from spikeflow.storage.superseded import new_shelf
from spikeflow.sweep.batches import Venue
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.config_text import as_yaml, users_config
from spikeflow.sweep.desk import Desk, read_json
from spikeflow.sweep.methods import DRAWS, EDITED, STUDY_JOBS, method_of, methods
from spikeflow.sweep.plan import Batch, Plan
from spikeflow.sweep.points import point_of
from spikeflow.sweep.settings import SAMPLING
from spikeflow.sweep.stages import COMPARED, CORE, FIT, SCALING, STAGES, Stage
from spikeflow.sweep.stillness import refuse_still_networks
from spikeflow.sweep.study import SWEEP, UNFINISHED, describe, explain, holds_numbers, holds_sweep
from spikeflow.sweep.survey import Survey
from spikeflow.sweep.terms import ENTRIES


class Orders:
    """Surveys and plans a sweep. Writes each job's order and, if it has no work, its receipt."""

    def __init__(
        self, sweep: Sweep, desk: Desk, venue: Venue, will_run: bool, say: Callable[[str], None]
    ) -> None:
        self._sweep, self.desk, self._say = sweep, desk, say
        self._is_ours = desk.lock()
        if not self._is_ours:
            busy = f"another run of the workflow is using {desk.results.absolute()}"
            if will_run:
                raise InputError(f"{busy}; wait for it to end, or stop it")
            say(f"This plan may lag behind: {busy}.")
        self.shelf = new_shelf(desk.results)
        self._methods = methods(desk.folder)
        self._description = describe(sweep, desk.folder)
        self._home, self._config_text = desk.root / sweep.home, as_yaml(users_config(sweep))
        self._is_done: dict[str, bool] = {}
        self.waits_for: dict[str, list[str]] = {}
        self._survey = Survey(sweep, desk, tidy=will_run, say=say)
        stages = [*CORE, *sweep.analyses.values(), FIT]
        for stage in stages:
            self._survey.add(stage)
        refuse_still_networks(sweep, self._survey.pending[STAGES["simulate"]])
        self.plan = Plan(sweep, self._survey, self._settled(venue, will_run))
        self._order_stages(*stages)
        left_out = [name for name, stage in sweep.analyses.items() if COMPARED not in stage.reads]
        if left_out and sweep.config["compare"]:
            say(f"The graphs of `compare` have no run, so they get no {', '.join(left_out)}.")
        if idle := sweep.idle_axes():
            say(f"Not used, since it applies to no point of this sweep: {', '.join(idle)}.")
        if edited := [s.name for s in stages if EDITED in method_of(s, desk.folder)]:
            say(
                f"The code of {', '.join(edited)} has been edited, so results of other code are "
                "computed again and compared. If no number can differ, run `spikeflow pin`."
            )
        # Snakemake lists a folder once, and would miss an order that a later target asks for.
        gathered = self._description["numbers"]
        drawn = [_short_name("draw", name) for name in gathered]
        for name in (*STUDY_JOBS, *DRAWS, *gathered, *drawn):
            if not desk.file(f"{sweep.home}/{name}", "order").exists():
                desk.write_order(f"{sweep.home}/{name}", {})
        if will_run:
            desk.keep_only(self.plan.batches)
            # A new style, or a file that has moved, is no reason for a job to open the study anew.
            if holds_numbers(self._home, self._description):
                explain(self._home, self._description, self._config_text)

    def jobs(self, *stages: Stage) -> list[str]:
        """The jobs of these stages. An optional one is planned when it is first asked for."""
        for stage in stages:
            if stage not in self._survey.pending:
                self._survey.add(stage)
                self._order_stages(stage)
        return self.plan.jobs(*stages)

    def study_job(self, job: str, after: list[str], analysis: str | None = None) -> str:
        """Order a job that writes tables or figures, unless that is done, and return its name."""
        name = f"{self._sweep.home}/{_short_name(job, analysis)}"
        if name in self._is_done:
            return name
        numbers = self._description["numbers"]
        if analysis and analysis not in numbers:
            raise InputError(f"the config does not ask for {analysis}; add it there first")
        module = "draw" if job in DRAWS else job
        key = digest_of(self._sources(job, analysis, after), self._methods[module])
        made = read_json(self.desk.file(name, "made"))
        done = all(self._is_done[each] for each in after) and made.get("key") == key
        done = done and all(_digest(path) == digest for path, digest in made["files"].items())
        head = {"job": module, "after": after, "key": key, "analysis": analysis}
        if holds := {"open_study": holds_sweep, "open_analyses": holds_numbers}.get(job):
            done = done and holds(self._home, self._description)
            head["config_text"] = self._config_text
        self._place(name, head | {"description": self._description}, [], done)
        if self._is_ours:
            self._set_times(name, done)
        return name

    def mark_unfinished(self) -> None:
        """Keep `spikeflow clean` from taking this sweep's results for unused."""
        if not holds_numbers(self._home, self._description):
            write_text(self._home / UNFINISHED, dumps(self._description))

    def _sources(self, job: str, analysis: str | None, after: list[str]) -> Any:
        """All that a study job's files depend on, besides its code."""
        description = self._description
        if job == "report":
            templates = sorted(PACKAGE.glob("report/templates/*"))
            return description, after, [file_digest(file) for file in templates]
        if job == "open_analyses":
            return description["numbers"]
        numbers = None if job.endswith("_scaling") else description["numbers"][analysis or SWEEP]
        looks = description["style"], description["config"]["figure_formats"]
        return (numbers, looks) if job in DRAWS else numbers

    def _settled(self, venue: Venue, will_run: bool) -> Venue:
        """With nothing to compute, keep the last run's batches: others would look like news."""
        file = self.desk.folder / "venue.json"
        if not any(self._survey.pending.values()) and (last := read_json(file)):
            return Venue(**last)
        if will_run:
            write_text(file, json.dumps(venue._asdict()))
        return venue

    def _order_stages(self, *stages: Stage) -> None:
        for stage in stages:
            self.plan.add(stage)
        threads, priorities = self.plan.threads(), self.plan.priorities()
        for name in self.plan.jobs(*stages):
            batch = self.plan.batches[name]
            head = {
                "job": batch.stage.job,
                "stage": batch.stage.name,
                "after": batch.after,
                "config": self._config_for(batch),
                "is_own": batch.is_own,
                "threads": threads[name],
                "priority": priorities[name],
                "seconds": batch.seconds,
                "memory_mb": batch.memory_mb,
            }
            self._place(name, head, batch.work, done=not batch.work)
        if SCALING not in stages and (forecast := self.plan.forecast(*stages)):
            free = shutil.disk_usage(self.desk.folder).free
            short = sum(batch.disk_bytes for batch in self.plan.batches.values()) > free
            self._say(forecast + f" Only {as_size(free)} are free." * short)

    def _config_for(self, batch: Batch) -> dict[str, Any]:
        config = self._sweep.config
        part = {key: config[key] for key in (*SAMPLING, "checkpoint_seconds", "measures")}
        if batch.stage is FIT:
            part["fits"] = {folder: self._sweep.fits[folder] for folder, _ in batch.work}
        if key := ENTRIES.get(batch.stage.name):
            names = (point_of(folder)["network"] for folder, _ in batch.work)
            part[key] = {name: config[key][name] for name in names}
        return part

    def _place(self, name: str, head: dict[str, Any], work: list[Any], done: bool) -> None:
        # If Snakemake reruns a job whose receipt is there, it overlooks all work after that job.
        # So a job with work to do does not wait for a batch that has none.
        self._is_done[name] = done
        self.waits_for[name] = head["waits_for"] = [
            job
            for job in head["after"]
            if done or job not in self.plan.batches or not self._is_done[job]
        ]
        if self._is_ours or not self.desk.file(name, "order").exists():
            shared = {"name": name, "root": str(self.desk.root), "shelf": str(self.shelf)}
            # The time makes each order differ from the last, or Snakemake would ignore its date.
            where = {"is_remote": self.plan.venue.is_cluster, "written": time.time()}
            self.desk.write_order(name, head | shared | where, work)
        if self._is_ours:
            self.desk.set_done(name, done)

    def _set_times(self, name: str, done: bool) -> None:
        """Asked for one table by its path, Snakemake looks at no receipt. It runs the job only if
        the order is newer than the outputs, which may be dated in the future."""
        if done:
            os.utime(self.desk.file(name, "order"), (1, 1))
            return
        home, before = self._home, time.time() - 2
        for path in (*home.glob("*.*"), *home.glob("tables/*"), *home.glob("figures/*")):
            with suppress(OSError):
                if path.stat().st_mtime > before:
                    os.utime(path, (before, before))


def _short_name(job: str, analysis: str | None) -> str:
    """No analysis has a dot in its name."""
    return f"{analysis}.draw" if analysis and job in DRAWS else analysis or job


def _digest(path: str) -> str | None:
    return file_digest(path) if Path(path).is_file() else None
