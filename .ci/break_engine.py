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
    "near list overflow": (
        "transfer",
        "_tie_with_row(synapses, state, u, lower, direction)",
        "pass",
    ),
    "long near lists": ("transfer", "while first < near:", "while first < 0:"),
    "end of a row": ("transfer", "tied & in_row(synapses, u, first)", "tied"),
    "empty neighbours": ("transfer", "note_broken(state, x, UP)", "pass"),
    "window repair": ("repair", "_add_near(state, synapses.neighbour[k], u, ", "max(u, "),
    "floor repair": ("repair", "add_extra(state, synapses.neighbour[k], u, k + REVERSED)", "pass"),
    "extras overflow": ("commit", " or clock.slots > len(state.next_in_chain)", ""),
    "stale queue": ("extras", "clock.opened, clock.queued = opened, 0", "clock.opened = opened"),
    "vacated slots": ("extras", "state.pair[slot].source = nobody(state)", "pass"),
    "reversed entries": ("commit", "    return low\n", "    return entry\n"),
    "skipped iterations": (
        "rates",
        "math.log1p(listed / clock.skippable)",
        "(listed / clock.skippable)",
    ),
    "planning beside the chain": ("engine", "Observed(self.charge.copy()", "Observed(self.charge"),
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
