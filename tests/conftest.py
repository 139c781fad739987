import subprocess
import sys
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
from hypothesis import HealthCheck, settings

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


def matrix_of(graph):
    """A NetworkX graph on nodes 0 .. n - 1 as a sparse array."""
    if not len(graph):
        return sp.csr_array((0, 0))
    return nx.to_scipy_sparse_array(graph, nodelist=range(len(graph)))


def random_weights(neurons, share, seed):
    """A dense symmetric matrix. Its weights are multiples of 1/64, so sums are exact."""
    rng = np.random.default_rng(seed)
    upper = (np.floor(32 * rng.normal(size=(neurons, neurons))) + 0.5) / 32
    upper = np.triu(upper * (rng.random((neurons, neurons)) < share), 1)
    return upper + upper.T


class Workflow:
    """Snakemake in a folder of its own."""

    def __init__(self, folder, snakefile=ROOT / "Snakefile", **config):
        self.folder, self.snakefile, self.config = Path(folder), snakefile, config
        self.results = self.folder / "results"

    def command(self, *flags, **changes):
        config = [f"{key}={value}" for key, value in (self.config | changes).items()]
        start = [
            sys.executable,
            "-m",
            "snakemake",
            "-s",
            str(self.snakefile),
            "-d",
            str(self.folder),
        ]
        return [*start, "--cores", "4", *flags, *(["--config", *config] if config else [])]

    def run(self, *flags, ok=True, **changes):
        done = subprocess.run(self.command(*flags, **changes), capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert (done.returncode == 0) == ok, output
        return output

    def planned(self, target="tables", *flags, **changes):
        """How many jobs of each rule a run would start."""
        output = self.run("--dry-run", target, *flags, **changes)
        rows = [
            line.split() for line in output.partition("Job stats:")[2].split("\n\n")[0].splitlines()
        ]
        counts = {row[0]: int(row[1]) for row in rows if len(row) == 2 and row[1].isdigit()}
        return {
            rule: n
            for rule, n in counts.items()
            if rule not in ("total", "tables", "figures", "all")
        }

    def table(self, name):
        return pd.read_parquet(self.results / "tables" / f"{name}.parquet")
