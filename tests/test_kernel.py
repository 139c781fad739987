"""Random numbers, threads, progress and the cache of compiled code."""

import ast
import io
import subprocess
import sys

import numba
import numpy as np
import pytest
from scipy import stats

from conftest import ROOT
from spikeflow.basics.sources import imported_modules
from spikeflow.kernel import progress
from spikeflow.kernel.random import exponential, uniform
from spikeflow.kernel.threads import parallel_map


def test_exponentials_are_logs_of_uniforms():
    @numba.njit
    def draw(key):
        return [(uniform(key, i), exponential(key, i)) for i in range(100_000)]

    uniforms, exponentials = np.transpose(draw(np.uint64(12345)))
    np.testing.assert_allclose(exponentials, -np.log(uniforms), rtol=1e-15)
    assert stats.kstest(uniforms, "uniform").pvalue > 1e-3


def test_threads_keep_order_and_pass_errors_on():
    assert parallel_map(lambda x: x * x, range(50), 3) == [x * x for x in range(50)]
    with pytest.raises(ZeroDivisionError):
        parallel_map(lambda x: 1 / (x - 30), range(50), 3)


@pytest.mark.parametrize("terminal", [False, True])
def test_progress_is_a_bar_only_in_a_terminal(terminal, monkeypatch):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(progress, "_QUIET_SECONDS", 0)
    with progress.Progress("simulate", "iterations", show=True) as bar:
        bar.show(5, 10)
    assert ("\r" in stream.getvalue()) == terminal
    assert terminal or stream.getvalue() == "simulate: 5 of 10 iterations in 0 s\n"


def test_digests_see_every_import():
    for file in (ROOT / "workflow/spikeflow").glob("*/[!_]*.py"):
        seen = imported_modules(f"spikeflow.{file.parent.name}.{file.stem}", with_figure=True)
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and (
                node.level or node.module.startswith("spikeflow")
            ):
                assert node.module in seen, file
            if isinstance(node, ast.Import):
                assert not any(name.name.startswith("spikeflow.") for name in node.names), file


def test_jobs_that_start_together_compile_once_with_no_home(tmp_path):
    script = (
        "import numpy as np; from spikeflow.network.tree import build_tree, _split_cells as k;"
        "build_tree(np.eye(3), 1); print(sum(k.stats.cache_misses.values()))"
    )
    environment = {"HOME": "/dev/null/home", "SPIKEFLOW_SPARE_CACHE": str(tmp_path)}
    jobs = [
        subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, env=environment)
        for _ in range(3)
    ]
    assert sorted(int(job.communicate()[0]) for job in jobs) == [0, 0, 1]
    (code,) = tmp_path.rglob("*.nbc")
    assert len(code.stem) == 32


def test_the_snakefile_and_the_command_load_no_numerical_library():
    script = "import sys, spikeflow.sweep.rules, spikeflow.cli\n"
    script += "print({'numpy', 'numba', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
