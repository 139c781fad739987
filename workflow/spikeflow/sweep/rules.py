"""What the rules need to know, so that they hold no logic themselves."""

import hashlib
import json
import os
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

from spikeflow.basics.machine import available_cores
from spikeflow.basics.sources import source_digest
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.points import GRAPH, RUN, compared_folder, point_of
from spikeflow.sweep.resources import Estimates
from spikeflow.sweep.settings import RUN_ANALYSES

_PACKAGE = Path(__file__).parent.parent
_FORMATS = ("png", "pdf")


def command(module: str, folder: str = "{wildcards.folder:q}") -> str:
    """A rule's shell command. Paths come from the environment, so moving them reruns nothing."""
    arguments = f"{module} {folder} {{threads}} {{log:q}} {{params.settings:q}} {{output:q}}"
    return f'"$SPIKEFLOW_PYTHON" -P "$SPIKEFLOW_LAUNCH" {arguments}'


def code(module: str) -> str:
    """A digest of all the source that a job runs. As a param, it reruns the job after an edit."""
    return source_digest(f"spikeflow.jobs.{module}")


def analysis_code(module: str, with_figure: bool) -> Callable[[Any], str]:
    """Like `code`, for the job that runs or draws the analysis named by the wildcard."""
    return lambda wildcards: source_digest(
        f"spikeflow.jobs.{module}",
        f"spikeflow.analyses.{wildcards.analysis}",
        with_figure=with_figure,
    )


def above(*stems: str) -> Callable[[Any], list[str]]:
    """Files of the stage before, which is one folder up."""
    return lambda wildcards: [
        f"results/{wildcards.folder.rpartition('/')[0]}/{s}.parquet" for s in stems
    ]


def busy_cores(wildcards: Any, threads: int) -> int:
    """A resource that keeps long jobs from outnumbering the machine's real cores."""
    return min(threads, available_cores())


def drop_default_rate_limit(scheduler: Any) -> None:
    """Local jobs never reach 100 a second. With a limit, each finished job leaves Snakemake one
    more timer that reruns its scheduler every second, and a sweep's timers soon fill a core."""
    limit = scheduler.job_rate_limiter
    if limit and limit.max_jobs >= 100 * limit.timespan:
        scheduler.job_rate_limiter = None


def figure_files(*stems: str) -> list[str]:
    """Each figure in each format."""
    return [f"results/figures/{stem}.{suffix}" for stem in stems for suffix in _FORMATS]


@cache
def _file_digest(path: str) -> str:
    with Path(path).open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Jobs:
    """The inputs, settings and resources of one sweep's jobs."""

    def __init__(self, sweep: Sweep, cores: int, in_conda: bool) -> None:
        self.sweep, self.config = sweep, sweep.config
        self._estimates = Estimates(sweep, cores)
        os.environ["SPIKEFLOW_PYTHON"] = "python" if in_conda else sys.executable
        os.environ["SPIKEFLOW_LAUNCH"] = str(_PACKAGE / "launch.py")
        os.environ["SPIKEFLOW_CHECKPOINT_SECONDS"] = str(self.config["checkpoint_seconds"])

    def settings(self, *keys: str, **more: Any) -> str:
        """A job's slice of the config. Changing it reruns the job."""
        return json.dumps({key: self.config[key] for key in keys} | more)

    def sweep_settings(self, *keys: str, **more: Any) -> str:
        """For a job that gathers the sweep. It finds its inputs, which can be too many to pass."""
        return self.settings(*keys, sweep=self.sweep.only_points(), **more)

    def source(self, key: str) -> Callable[[Any], str]:
        """Settings for the job that reads an entry of `networks` or `compare`.

        The file is followed by its digest and not as an input, where braces in its path would be
        taken for wildcards, and an older copy put in its place would go unnoticed.
        """

        def settings(wildcards: Any) -> str:
            entry = self.config[key][point_of(wildcards.folder)["network"]]
            return self.settings(source=entry, sha256=_file_digest(entry["file"]))

        return settings

    def of_graphs(self, *names: str, compared: bool = False) -> list[str]:
        """These files of every spike-flow graph, or of every compared graph."""
        folders = map(compared_folder, self.config["compare"]) if compared else self.sweep.folders()
        return [f"results/{folder}/{name}" for folder in folders for name in names]

    def of_analysis(self, wildcards: Any) -> list[str]:
        """An analysis's file for every run or graph."""
        folders = self.sweep.folders(self.depth(wildcards.analysis))
        return [f"results/{folder}/{wildcards.analysis}.parquet" for folder in folders]

    @staticmethod
    def depth(analysis: str) -> int:
        """Whether an analysis is done for each run or for each graph."""
        return RUN if analysis in RUN_ANALYSES else GRAPH

    def added(self, kind: str) -> list[str]:
        """The tables or the figures that `analyses` and `compare` ask for."""
        stems = [*self.config["analyses"], *(["comparison"] if self.config["compare"] else [])]
        return (
            figure_files(*stems)
            if kind == "figures"
            else [f"results/tables/{s}.parquet" for s in stems]
        )

    def threads(self, stage: str) -> Callable[[Any], int]:
        """For a rule's `threads`."""
        return lambda wildcards: self._estimates.threads(stage, wildcards.folder)

    def group(self, stage: str, short: str, long: str | None = None) -> Callable[[Any], str | None]:
        """For a rule's `group`, by whether this stage of the folder's work is short."""
        return lambda wildcards: (
            short if self._estimates.is_short(stage, wildcards.folder) else long
        )

    def priority(self, wildcards: Any) -> float:
        """For a rule's `priority`."""
        return self._estimates.priority(wildcards.folder)

    def mem_mb(self, stage: str) -> Callable[[Any, int], int]:
        """For a rule's `resources`."""
        return lambda wildcards, attempt: self._estimates.mem_mb(
            stage, wildcards.get("folder"), attempt
        )

    def minutes(self, stage: str) -> Callable[[Any, int], int]:
        """For a rule's `resources`."""
        return lambda wildcards, attempt: self._estimates.minutes(
            stage, wildcards.get("folder"), attempt
        )


def closing_words() -> str:
    """Where the results are, and how the paper's claims came out."""
    results = Path("results").absolute()
    lines = [
        f"{kind.capitalize()}: {results / kind}"
        for kind in ("figures", "tables")
        if (results / kind).exists()
    ]
    if (claims := results / "tables/claims.md").exists():
        lines.append(f"{claims.read_text('utf-8').splitlines()[0]} See {claims.name}.")
    return "\n".join(lines)
