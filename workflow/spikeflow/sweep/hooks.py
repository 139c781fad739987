"""What Snakemake offers no public way to do. If one of these stops working after an upgrade, it
costs time or a flag, and never a result."""

import asyncio
import signal
import subprocess
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import Any


def will_run_jobs(workflow: Any) -> bool:
    """False for a dry run, a report or a drawing of the DAG."""
    with suppress(AttributeError):
        return workflow.executor_plugin is not None and not workflow.dryrun
    return True


def runs_jobs_here(workflow: Any) -> bool:
    """Whether jobs are sure to run on this machine, even if `--jobs` is set as for a cluster."""
    with suppress(AttributeError):
        return will_run_jobs(workflow) and bool(workflow.local_exec)
    return False


def leave_reruns_to_the_plan(workflow: Any) -> None:
    """Rerun no job that the plan found done, because it was once cut short or had other inputs.

    Call it while the DAG is built: before, the settings are not there.
    """
    with suppress(AttributeError):
        settings = workflow.dag_settings
        settings.force_incomplete = True
        settings.rerun_triggers = {each for each in settings.rerun_triggers if each.name == "MTIME"}
        workflow.dag.ignore_incomplete = True


def drop_default_rate_limit(workflow: Any) -> None:
    """Local jobs never reach 100 a second. With a limit, each finished job leaves Snakemake one
    more timer that reruns its scheduler every second, and a sweep's timers soon fill a core."""
    with suppress(AttributeError):
        limit = workflow.scheduler.job_rate_limiter
        if limit.max_jobs >= 100 * limit.timespan:
            workflow.scheduler.job_rate_limiter = None


def answer_sigterm_aside() -> None:
    """Snakemake's handler takes a lock that the thread which it interrupts may hold, and then
    hangs for good. On a thread of its own, it only waits its turn."""
    handler = signal.getsignal(signal.SIGTERM)
    if callable(handler):
        with suppress(ValueError):  # outside the main thread
            signal.signal(signal.SIGTERM, lambda *args: Thread(target=handler, args=args).start())


def end_lost_slurm_jobs(workflow: Any) -> None:
    """The SLURM plugin takes a job that was preempted for good, or purged, to be still running."""
    with suppress(AttributeError):
        if workflow.executor_plugin.name == "slurm":
            _check_after_plugin(workflow.executor_plugin.executor)


def _check_after_plugin(executor_class: Any) -> None:
    plugins_check, ended = executor_class.check_active_jobs, set()

    def noting(report: Any) -> Any:
        def note(executor: Any, job_info: Any, *more: Any, **options: Any) -> None:
            ended.add(job_info.external_jobid)
            report(executor, job_info, *more, **options)

        return note

    async def check(executor: Any, jobs: list[Any]) -> AsyncIterator[Any]:
        async for _ in plugins_check(executor, jobs):
            pass  # what it yields is not used: when its query fails, it forgets every job
        running = [job for job in jobs if job.external_jobid not in ended]
        states = await asyncio.to_thread(_states, executor) if running else None
        for job in running:
            # The query does not reach the other clusters of a site that has several.
            elsewhere = {"cluster", "clusters", "slurm_cluster"} & set(job.job.resources.keys())
            state = "unknown" if states is None or elsewhere else states.get(job.external_jobid)
            if state not in (None, "PREEMPTED"):
                yield job
            elif all(Path(output).exists() for output in job.job.output):
                executor.report_job_success(job)
            else:
                fate = "was preempted" if state else "is no longer known to SLURM"
                executor.report_job_error(job, msg=f"SLURM job {job.external_jobid} {fate}. ")

    reports = executor_class.report_job_success, executor_class.report_job_error
    executor_class.report_job_success, executor_class.report_job_error = map(noting, reports)
    executor_class.check_active_jobs = check


def _states(executor: Any) -> dict[str, str] | None:
    """The state of each job that the controller knows. None if it does not answer."""
    with suppress(AttributeError, OSError, ValueError, subprocess.SubprocessError):
        query = ["squeue", "--noheader", "--array", "--states=all", "--format=%i|%T"]
        answer = subprocess.run(
            [*query, "--name", executor.run_uuid],
            capture_output=True,
            text=True,
            timeout=60,
            check=True,
        )
        return dict(line.split("|") for line in answer.stdout.split())
    return None
