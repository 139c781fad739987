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
    "near list overflow": ("ties", "return OVERFLOWED", "return 0"),
    "long near lists": ("ties", "while first < near:", "while first < 0:"),
    "end of a row": ("ties", "tied & in_row(synapses, u, first)", "tied"),
    "empty neighbours": ("transfer", "note_broken(state, x, UP)", "pass"),
    "window repair": ("repair", "_add_near(state, synapses.neighbour[k], u, ", "max(u, "),
    "floor repair": ("repair", "add_extra(state, synapses.neighbour[k], u, ", "max(u, "),
    "extras overflow": ("commit", " or clock.slots > len(state.next_in_chain)", ""),
    "stale queue": ("extras", "clock.opened, clock.sifted = opened, 0", "clock.opened = opened"),
    "vacated slots": ("extras", "state.pair[slot].source = nobody(state)", "pass"),
    "marks for a field": ("repair", "mark(state, side, u)", "pass"),
    "marks for a floor": ("repair", "mark(state, UP, u)", "pass"),
    "marks for an empty source": ("transfer", "mark(state, DOWN, u)", "pass"),
    "marks for a slot": ("extras", "mark(state, SLOT, slot)", "pass"),
    "marks for a swap": ("sieve", "abs(gap) <= _SWAP_RANGE", "gap == 1"),
    "single ticks near a limit": ("rates", "return BLOCK * int(", "return 0 * int("),
    "skipped iterations": ("rates", "math.log1p(listed", "(listed"),
    "reversed entries": ("synapses", "    return low\n", "    return entry\n"),
    "flow overflow": ("tally", "flow = flow.astype(np.int64)", "pass"),
    "frozen only if cold": ("frozen", "change < 0 or room <= 0", "change < 0"),
    "planning beside the chain": ("engine", "(self._charge.copy()", "(self._charge"),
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
            timeout=600,
        )
    failed = [line for line in tests.stdout.splitlines() if line.startswith("FAILED")]
    print(f"{name}: {failed[0] if failed else f'exit status {tests.returncode}'}", flush=True)
    return tests.returncode == 1 or tests.returncode < 0


if __name__ == "__main__":
    with ThreadPoolExecutor(2) as pool:
        sys.exit(not all(list(pool.map(is_caught, sys.argv[1:] or BREAKS))))
