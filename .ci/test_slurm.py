"""The shipped profile on a real SLURM. Run it through .ci/with-slurm."""

import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

SPIKEFLOW = [sys.executable, "-m", "spikeflow"]
SWEEP = [
    "--config",
    "radius=[2,3]",
    "alpha=-2.5",
    "beta=1",
    "iterations=6e7",
    "checkpoint_seconds=0.2",
]


def test_a_cancelled_job_goes_on_and_the_tables_equal_a_local_runs(tmp_path):
    cluster, local = tmp_path / "cluster", tmp_path / "local"
    local.mkdir()
    subprocess.run([*SPIKEFLOW, "init", cluster], check=True)
    profile = cluster / "profiles/slurm/config.yaml"
    # This cluster has no accounts, so the user's edit is to delete that line.
    edited = (
        profile.read_text().replace("slurm_account: my-account", "").replace("my-partition", "test")
    )
    profile.write_text(edited)
    homeless = {key: value for key, value in os.environ.items() if "CACHE" not in key} | {
        "HOME": "/dev/null/home"
    }
    submitted = subprocess.Popen(
        [*SPIKEFLOW, "run", "--profile", "profiles/slurm", *SWEEP], cwd=cluster, env=homeless
    )
    try:
        while not any(cluster.rglob("checkpoint.npz")):
            assert submitted.poll() is None
            time.sleep(0.1)
        subprocess.run(["scancel", "--me"], check=True)
        assert submitted.wait(900) == 0
    finally:
        submitted.kill()
    assert any(
        "going on from iteration" in log.read_text() for log in cluster.rglob("simulate.log")
    )
    assert len(list(cluster.glob("results/figures/fig*"))) == 14

    subprocess.run([*SPIKEFLOW, "run", "tables", "--cores", "2", *SWEEP], cwd=local, check=True)
    for name in ("runs", "path_lengths", "summary", "table1", "claims"):
        tables = (
            pd.read_parquet(Path(each, f"results/tables/{name}.parquet"))
            for each in (cluster, local)
        )
        pd.testing.assert_frame_equal(*tables, check_exact=True)
