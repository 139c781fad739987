"""After any signal to any process, the same command ends in an undisturbed run's tables.

Set SPIKEFLOW_SIGNALS to send more.
"""

import os
import random
import signal
import subprocess
import threading
import time
from contextlib import suppress
from itertools import product

import psutil
import pytest

from conftest import Workflow, assert_same
from spikeflow.sweep.hooks import answer_sigterm_aside

SIGNALS = int(os.environ.get("SPIKEFLOW_SIGNALS", 3))
KINDS = list(
    product([signal.SIGKILL, signal.SIGINT, signal.SIGTERM], ["snakemake", "job", "group"])
)
CONFIG = {"radius": "[1,2]", "alpha": -2.5, "beta": 1, "iterations": "1e7", "threshold": "[1,9]"}
CONFIG |= {"replicates": 2, "checkpoint_seconds": 0.1}


def jobs_of(process):
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children()
        return [child for child in children if "launch.py" in " ".join(child.cmdline())]
    return []


def disturb(workflow, delay, number, target):
    """Returns whether the signal found its target before the workflow ended."""
    with (workflow.folder / "output").open("w") as output:
        process = subprocess.Popen(
            workflow.command("tables"), start_new_session=True, stderr=output
        )
    with suppress(subprocess.TimeoutExpired):
        process.wait(delay)
    while process.poll() is None and target == "job" and not jobs_of(process):
        time.sleep(0.02)
    if process.poll() is not None:
        assert process.returncode == 0, (workflow.folder / "output").read_text()
        return False
    jobs = jobs_of(process)
    with suppress(ProcessLookupError, IndexError):
        if target == "group":
            os.killpg(process.pid, number)
        else:
            os.kill(jobs[0].pid if target == "job" else process.pid, number)
    try:
        process.wait(120)
    finally:
        process.kill()
    for _ in range(100):
        with suppress(psutil.NoSuchProcess):
            if any(job.status() != psutil.STATUS_ZOMBIE for job in jobs if job.is_running()):
                time.sleep(0.05)
                continue
        return True
    raise AssertionError("a job has outlived Snakemake")


@pytest.mark.slow
def test_signals(tmp_path):
    calm = Workflow(tmp_path / "calm", **CONFIG)
    calm.run("tables")
    rng, sent, rounds = random.Random(1), 0, 0
    while sent < SIGNALS:
        rounds += 1
        workflow = Workflow(tmp_path / str(rounds), **CONFIG)
        workflow.folder.mkdir()
        while sent < SIGNALS and disturb(workflow, rng.uniform(0.3, 6), *KINDS[sent % len(KINDS)]):
            sent += 1
        workflow.run("tables")
        for name in ("runs", "path_lengths", "summary"):
            assert_same(workflow.table(name), calm.table(name))
        assert workflow.stored("*.*") == calm.stored("*.*")  # and no file is left over
    print(f"{sent} signals in {rounds} sweeps")


def test_sigterm_does_not_deadlock_a_handler_that_needs_the_interrupted_threads_lock():
    lock, handled = threading.Lock(), threading.Event()

    def handler(*_):
        if lock.acquire(timeout=5):
            handled.set()

    before = signal.signal(signal.SIGTERM, handler)
    answer_sigterm_aside()
    with lock:
        signal.raise_signal(signal.SIGTERM)
    signal.signal(signal.SIGTERM, before)
    assert handled.wait(5)
