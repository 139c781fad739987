import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import networkx as nx
import numpy as np
import pandas as pd
import pytest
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
        before = set(self.results.glob("logs/timings/*"))
        done = subprocess.run(self.command(*flags, **changes), capture_output=True, text=True)
        output = done.stdout + done.stderr
        assert (done.returncode == 0) == ok, output
        pages = set(self.results.glob("logs/timings/*")) - before
        lines = [line for page in pages for line in page.read_text().splitlines()]
        self.computed = Counter(line.partition("\t")[0] for line in lines)  # folders, by stage
        return output

    def planned(self, target="tables", *flags, **changes):
        """How many jobs of each rule a run would start."""
        self.output = output = self.run("--dry-run", target, *flags, **changes)
        rows = [
            line.split() for line in output.partition("Job stats:")[2].split("\n\n")[0].splitlines()
        ]
        counts = {row[0]: int(row[1]) for row in rows if len(row) == 2 and row[1].isdigit()}
        return {
            rule: n
            for rule, n in counts.items()
            if rule not in ("total", "tables", "figures", "all")
        }

    def table(self, name, study=None):
        home = self.results / "studies" / study if study else self.results
        return pd.read_parquet(home / "tables" / f"{name}.parquet")

    def copy(self, folder):
        """The same sweep and results elsewhere, with new file times and no .snakemake/."""
        left_out = shutil.ignore_patterns(".snakemake")
        shutil.copytree(
            self.folder, folder, copy_function=shutil.copy, ignore=left_out, dirs_exist_ok=True
        )
        return Workflow(folder, self.snakefile, **self.config)

    def stored(self, pattern="*.parquet"):
        """The bytes of each stored result."""
        files = (f for top in ("runs", "compare") for f in (self.results / top).rglob(pattern))
        return {f.relative_to(self.results): f.read_bytes() for f in files if f.is_file()}

    def edited(self, folder):
        """The same, run by a copy of the code. Its `edit` changes a module."""
        for part in ("workflow", "config", "envs"):
            shutil.copytree(ROOT / part, folder / part, ignore=shutil.ignore_patterns("*.pyc"))
        return Workflow(self.folder, folder / "workflow/Snakefile", **self.config)

    def edit(self, module, old, new):
        assert not self.snakefile.is_relative_to(ROOT)
        file = self.snakefile.parent / f"spikeflow/{module}.py"
        assert old in file.read_text("utf-8")
        file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")


def spikeflow(*arguments, cwd=None):
    command = [sys.executable, "-m", "spikeflow", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd)


def assert_same(one, other):
    pd.testing.assert_frame_equal(one, other, check_exact=True)


@pytest.fixture
def our_style():
    from spikeflow.figures.style import styled

    with styled({}):
        yield
