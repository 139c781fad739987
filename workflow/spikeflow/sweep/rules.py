"""What the rules need to know, so that they hold no logic themselves."""

import math
import os
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from spikeflow.basics.errors import InputError
from spikeflow.basics.machine import available_cores
from spikeflow.basics.sources import PACKAGE
from spikeflow.sweep.batches import Venue
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.desk import JOBS, Desk, read_head
from spikeflow.sweep.hooks import (
    answer_sigterm_aside,
    drop_default_rate_limit,
    end_lost_slurm_jobs,
    leave_reruns_to_the_plan,
    runs_jobs_here,
    will_run_jobs,
)
from spikeflow.sweep.methods import DRAWS
from spikeflow.sweep.monitor import follow, last_words
from spikeflow.sweep.orders import Orders
from spikeflow.sweep.stages import CORE, FIT, SCALING, STAGES, stage_named
from spikeflow.sweep.study import gathered_analyses

# Paths come from the environment, so that moving the installation reruns nothing.
COMMAND = (
    'exec "$SPIKEFLOW_PYTHON" -P "$SPIKEFLOW_LAUNCH" "$PPID" '
    "{input.order:q} {threads} {log:q} {output:q}"
)
_SNAKEMAKE_MB = 350  # a cluster job holds two Snakemake processes beside ours
_SLOW_NODE = 4  # run times allow for a node this much slower than the benchmark's
_LEAST_MINUTES = 5  # start-up and compilation
_MOST_QUEUED = 1000  # for `--jobs unlimited`
_MOST_GROWTH = 4  # of memory and time, which double on each retry


class Jobs:
    """The inputs and resources of one sweep's jobs.

    The sweep is planned when a target first asks for its inputs. A cluster's node reads the
    Snakefile too, but never asks: it takes all from its job's order.
    """

    def __init__(
        self, sweep: Sweep, workflow: Any, root: Callable[[], Path], say: Callable[[str], None]
    ) -> None:
        self._sweep, self._workflow, self._root, self._say = sweep, workflow, root, say
        self._head_of = cache(lambda job: read_head(Desk(root()).file(job, "order")))
        self.cores = workflow.resource_settings.cores or 1
        self._queue = workflow.resource_settings.nodes  # `--jobs`, which a cluster needs
        deployment = map(str, workflow.deployment_settings.deployment_method)
        os.environ["SPIKEFLOW_PYTHON"] = "python" if "conda" in deployment else sys.executable
        os.environ["SPIKEFLOW_LAUNCH"] = str(PACKAGE / "launch.py")
        if self._queue is None:
            # Long jobs that share a core evict each other's cache, which costs more than waiting.
            workflow.register_resource("busy_cores", available_cores())

    @cached_property
    def _orders(self) -> Orders:
        leave_reruns_to_the_plan(self._workflow)
        venue = Venue(min(self.cores, available_cores()), is_cluster=False)
        if self._queue and not runs_jobs_here(self._workflow):
            venue = Venue(min(self._queue, _MOST_QUEUED), is_cluster=True)
        try:
            desk = Desk(self._root())
            return Orders(self._sweep, desk, venue, will_run_jobs(self._workflow), self._say)
        except (InputError, OSError) as error:
            sys.exit(f"spikeflow: {error}")  # Snakemake would add a traceback

    def of_stage(self, name: str) -> Callable[[Any], list[str]]:
        """The receipts of all jobs of a stage."""
        return lambda _: _receipts(self._orders.jobs(STAGES[name]))

    def order(self, job: str) -> Callable[[Any], str]:
        """The order of a job that writes tables or figures."""
        return lambda wildcards: f"{JOBS}/{self._study_job(job, _stage(job, wildcards))}.order"

    def before(self, job: str) -> Callable[[Any], list[str]]:
        """The receipts that such a job waits for."""

        def receipts(wildcards: Any) -> list[str]:
            name = self._study_job(job, _stage(job, wildcards))
            return _receipts(self._orders.waits_for[name])

        return receipts

    def tables(self, _: Any) -> list[str]:
        """The receipts of the jobs that write the study's tables."""
        return _receipts([self._study_job(*each) for each in self._gathering()])

    def figures(self, _: Any) -> list[str]:
        """The receipts of the jobs that write its tables and its figures."""
        return _receipts(self._after("report", None))

    def before_batch(self, wildcards: Any) -> list[str]:
        """The receipts that a stage's job waits for."""
        return _receipts(self._head(wildcards)["waits_for"])

    def threads(self, wildcards: Any) -> int:
        """For a stage's job."""
        return int(self._head(wildcards)["threads"])

    def priority(self, wildcards: Any) -> int:
        """For a stage's job."""
        return int(self._head(wildcards)["priority"])

    def mem_mb(self, wildcards: Any, attempt: int) -> int:
        """For a stage's job."""
        head = self._head(wildcards)
        return int(head["memory_mb"] * _growth(attempt) + _SNAKEMAKE_MB * head["is_remote"])

    def minutes(self, wildcards: Any, attempt: int) -> int:
        """For a stage's job."""
        seconds = _SLOW_NODE * self._head(wildcards)["seconds"]
        return math.ceil(_LEAST_MINUTES + seconds / 60) * _growth(attempt)

    def start(self) -> None:
        """Call it when jobs are about to run."""
        if "_orders" in vars(self):
            answer_sigterm_aside()
            drop_default_rate_limit(self._workflow)
            end_lost_slurm_jobs(self._workflow)
            self._orders.mark_unfinished()
            follow(self._orders, self._say)

    def end(self, succeeded: bool) -> None:
        """Call it when they have ended."""
        if "_orders" in vars(self) and (
            words := last_words(self._orders, self._sweep.home, succeeded)
        ):
            self._say(words)

    def _study_job(self, job: str, analysis: str | None = None) -> str:
        try:
            return self._orders.study_job(job, self._after(job, analysis), analysis)
        except InputError as error:
            sys.exit(f"spikeflow: {error}")

    def _gathering(self) -> list[tuple[str, str | None]]:
        """The jobs that write the tables which the config asks for, each with its analysis."""
        config = self._sweep.config
        own = ["gather"] if config["generate"] or config["networks"] else []  # or only `compare`
        own += ["claims"] if self._wants("claims") else []
        own += ["comparison"] if config["compare"] else []
        wanted: list[tuple[str, str | None]] = [(job, None) for job in (*own, "open_analyses")]
        wanted += [("gather_analysis", name) for name in gathered_analyses(self._sweep)]
        return wanted + ([("gather_fit", FIT.name)] if config["fit"] else [])

    def _wants(self, job: str) -> bool:
        """Whether a job of the paper belongs to this run, so that the report must wait for it."""
        targets = map(str, self._workflow.dag_settings.targets)  # a module may prefix their names
        return self._sweep.has_paper_point or any(t.endswith(("paper", job)) for t in targets)

    @cached_property
    def _has_scaling(self) -> bool:
        """Figs. 6 and 7 outlive a sweep, and must then follow the style like all others."""
        timed = self._root() / self._sweep.home / "tables/scaling.parquet"
        return self._wants("draw_scaling") or timed.exists()

    def _after(self, job: str, analysis: str | None) -> list[str]:
        if job == "report":
            wanted = self._gathering() + [("gather_scaling", None)] * self._has_scaling
            draws = {gather: draw for draw, gather in DRAWS.items()}
            wanted += [(draws[each], of) for each, of in wanted if each in draws]
            return [self._study_job(*each) for each in wanted]
        if job in DRAWS:
            return [self._study_job(DRAWS[job], analysis)]
        if job == "open_study":
            return self._orders.jobs(*CORE)
        if job == "gather_scaling":
            return self._orders.jobs(SCALING)
        if job in ("gather", "open_analyses"):
            return [self._study_job("open_study")]
        if not analysis:
            return [self._study_job("gather")]
        own = self._orders.jobs(stage_named(analysis, self._sweep.config["measures"]))
        return [self._study_job("gather"), self._study_job("open_analyses"), *own]

    def _head(self, wildcards: Any) -> dict[str, Any]:
        return self._head_of(f"{wildcards.batch}/{wildcards.stage}")


def busy_cores(wildcards: Any, threads: int) -> int:
    """A resource that keeps long jobs from outnumbering the machine's real cores."""
    return min(threads, available_cores())


def root_of(receipt: str) -> Path:
    """The folder that has results/ in it, from a rule's output: a module may prefix both."""
    return Path(str(receipt).partition(JOBS)[0])


def _stage(job: str, wildcards: Any) -> str | None:
    """The optional stage that a job gathers or draws."""
    return FIT.name if job in ("gather_fit", "draw_fit") else wildcards.get("analysis")


def _receipts(jobs: list[str]) -> list[str]:
    return [f"{JOBS}/{job}.done" for job in jobs]


def _growth(attempt: int) -> int:
    return int(min(2 ** (attempt - 1), _MOST_GROWTH))
