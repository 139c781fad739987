"""The shipped profile on a real SLURM. Run it through .ci/with-slurm."""

import os
import re
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

import pandas as pd

SPIKEFLOW = [sys.executable, "-m", "spikeflow"]


def queue(*flags):
    return subprocess.check_output(["squeue", "--noheader", *flags], text=True).split()


@contextmanager
def submitted(folder, *arguments):
    """Yields the running workflow, and a function that waits for something to be true."""
    subprocess.run([*SPIKEFLOW, "init", folder], check=True)
    profile = folder / "profiles/slurm/config.yaml"
    # This cluster has no accounts, so the user's edit is to delete that line.
    edited = profile.read_text().replace("slurm_account: my-account", "")
    profile.write_text(edited.replace("my-partition", "test"))
    homeless = {key: value for key, value in os.environ.items() if "CACHE" not in key}
    with (folder / "output").open("w") as output:
        process = subprocess.Popen(
            [*SPIKEFLOW, "run", "--profile", "profiles/slurm", *arguments],
            cwd=folder,
            env=homeless | {"HOME": "/dev/null/home"},
            stderr=output,
        )

    def wait_until(condition):
        deadline = time.monotonic() + 600
        while not condition():
            assert process.poll() is None and time.monotonic() < deadline
            time.sleep(0.2)

    try:
        yield process, wait_until
        assert process.wait(900) == 0
    finally:
        process.kill()
        print((folder / "output").read_text())


def assert_tables_equal_a_local_runs(cluster, config):
    (local := cluster.with_name("local")).mkdir()
    subprocess.run([*SPIKEFLOW, "run", "tables", "--cores", "2", *config], cwd=local, check=True)
    for name in ("runs", "path_lengths", "summary"):
        tables = (
            pd.read_parquet(each / f"results/tables/{name}.parquet") for each in (cluster, local)
        )
        pd.testing.assert_frame_equal(*tables, check_exact=True)


def test_an_expensive_run_keeps_its_threads_and_survives_preemption(tmp_path):
    config = [
        "--config",
        "radius=2",
        "alpha=-2.5",
        "beta=0",
        "iterations=2.5e8",
        "checkpoint_seconds=1",
    ]
    cluster = tmp_path / "my $tudy"
    with submitted(cluster, "paper", *config) as (_, wait_until):
        wait_until(lambda: any(cluster.rglob("checkpoint.npz")))
        urgent = ["sbatch", "--partition=urgent", "--cpus-per-task=8", "--mem=100"]
        subprocess.run([*urgent, "--output=/dev/null", "--wrap=true"], check=True)
    assert "was preempted" in (cluster / "output").read_text()
    (log,) = (file.read_text() for file in cluster.rglob("simulate.log"))
    assert "going on from iteration" in log and "done: threads=2" in log
    assert len(list(cluster.glob("results/figures/fig*"))) == 14
    assert_tables_equal_a_local_runs(cluster, config)


def test_5000_graphs_are_few_small_jobs_and_a_purged_job_is_not_waited_for(tmp_path):
    config = [
        "--config",
        "radius=1",
        "alpha=-2.5",
        "charge=20",
        "threshold=1..5",
        "replicates=1000",
    ]
    cluster = tmp_path / "cluster"
    with submitted(cluster, "tables", *config) as (process, wait_until):
        wait_until(lambda: queue("--states=running"))
        time.sleep(1)
        process.send_signal(signal.SIGSTOP)
        wait_until(lambda: not queue("--states=all"))
        process.send_signal(signal.SIGCONT)
        cpus = set()
        while process.poll() is None:
            cpus.update(map(int, queue("--states=all", "--format=%C")))
            time.sleep(1)
    output = (cluster / "output").read_text()
    submissions = len(re.findall("has been submitted with SLURM jobid", output))
    print(f"{submissions} submissions, of {cpus} CPUs")
    assert 0 < submissions <= 50 and max(cpus) <= 8
    assert "Trying to restart" not in output  # no job was killed for its memory
    assert len(pd.read_parquet(cluster / "results/tables/runs.parquet")) == 5000
    assert_tables_equal_a_local_runs(cluster, config)
