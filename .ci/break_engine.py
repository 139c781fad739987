"""Break each of the engine's fallbacks in a copy, and see that a test fails."""

import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
BREAKS = {
    "near list overflow": ("transfer", "near = uint64(len(neighbour))", "near = uint64(1)"),
    "window repair": ("repair", "_add_near(state, x, u, synapses.weight[k])", "pass"),
    "floor repair": ("repair", "add_extra(state, synapses.neighbour[k], u, k + REVERSED)", "pass"),
    "extras overflow": ("commit", "or clock.slots > len(state.extra)", ""),
    "full log": ("commit", "or clock.transfers == len(sent)", ""),
    "vacated slots": ("commit", "entry == VACANT or ", ""),
    "reversed entries": ("commit", "    return low\n", "    return entry\n"),
    "skipped iterations": ("rates", "1 / math.log1p(hits / misses)", "misses / hits"),
    "planning beside the chain": ("engine", "self.state.charge.copy()", "self.state.charge"),
}


def is_caught(name: str) -> bool:
    """Whether the engine's tests fail, or crash, with this fault."""
    module, right, wrong = BREAKS[name]
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(ROOT / "workflow/spikeflow", Path(scratch, "spikeflow"))
        file = Path(scratch, f"spikeflow/dynamics/{module}.py")
        source = file.read_text("utf-8")
        assert source.count(right) == 1, f"{name}: the code has changed"
        file.write_text(source.replace(right, wrong), "utf-8")
        tests = subprocess.run(
            [sys.executable, "-m", "pytest", "-xq", "-n0", "--tb=no", "tests/test_engine.py"],
            cwd=ROOT,
            env=os.environ | {"PYTHONPATH": scratch, "NUMBA_CACHE_DIR": scratch},
            capture_output=True,
            text=True,
        )
    failed = [line for line in tests.stdout.splitlines() if line.startswith("FAILED")]
    print(f"{name}: {failed[0] if failed else f'exit status {tests.returncode}'}", flush=True)
    return tests.returncode == 1 or tests.returncode < 0


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        sys.exit(not all(list(pool.map(is_caught, sys.argv[1:] or BREAKS))))
