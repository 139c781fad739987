"""Random numbers, threads, progress and the cache of compiled code."""

import ast
import io
import resource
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
        seen = imported_modules(f"spikeflow.{file.parent.name}.{file.stem}")
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom) and (
                node.level or node.module.startswith("spikeflow")
            ):
                assert node.module in seen, file
            if isinstance(node, ast.Import):
                assert not any(name.name.startswith("spikeflow.") for name in node.names), file


# Prints how often it compiled, and a result of the kernel.
COMPILING = """
import numpy as np
from spikeflow.graph.mirror import _count_kept as kernel
kept = np.zeros(1, int)
kernel(0, 1, np.array([0, 3]), np.array([True, False, True]), kept)
print(sum(kernel.stats.cache_misses.values()), kept[0])
"""


def start_compiling(cache, **options):
    environment = {"HOME": "/dev/null/home", "SPIKEFLOW_SPARE_CACHE": str(cache)}
    command = [sys.executable, "-c", COMPILING]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=environment, **options)


def test_jobs_that_start_together_compile_once_with_no_home(tmp_path):
    jobs = [start_compiling(tmp_path, stderr=subprocess.PIPE) for _ in range(3)]
    *loaded, (compiled, said) = sorted(job.communicate() for job in jobs)
    assert loaded == [("0 2\n", "")] * 2 and compiled == "1 2\n"
    assert said.startswith("spikeflow is compiling") and said.count("\n") == 1


def test_a_damaged_or_full_cache_only_costs_compiling(tmp_path):
    def full_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    assert start_compiling(tmp_path, preexec_fn=full_disk).communicate()[0] == "1 2\n"
    assert start_compiling(tmp_path).communicate()[0] == "1 2\n"
    (index,) = tmp_path.rglob("*.nbi")
    index.write_bytes(index.read_bytes()[:30])
    assert start_compiling(tmp_path).communicate()[0] == "1 2\n"
    (code,) = tmp_path.rglob("*.nbc")
    machine_code = bytearray(code.read_bytes())
    machine_code[machine_code.index(b"ELF") + 100] ^= 1  # it still unpickles
    code.write_bytes(machine_code)
    assert start_compiling(tmp_path).communicate()[0] == "1 2\n"
    assert start_compiling(tmp_path).communicate()[0] == "0 2\n"


def test_the_snakefile_and_the_command_load_no_numerical_library():
    script = "import sys, spikeflow.sweep.rules, spikeflow.cli\n"
    script += "print({'numpy', 'numba', 'pyarrow'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
