"""Break each of the engine's mechanisms in a copy, and see that a test fails because of it.

python .ci/break_engine.py                       every break
python .ci/break_engine.py "flow overflow" ...   those named
"""

import argparse
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
PACKAGE, TESTS = ROOT / "workflow/spikeflow", "tests/test_engine.py"
WORKERS, MOST_SECONDS = 2, 600
CRASHES = {-signal.SIGSEGV, -signal.SIGBUS, -signal.SIGILL, -signal.SIGFPE, -signal.SIGABRT}
NOT_VALID_CODE = re.compile(r"numba\.core\.errors|NameError|SyntaxError|ImportError")


class Break(NamedTuple):
    """An edit of a module in dynamics/, and pytest's `-k` for the tests to try first."""

    module: str
    right: str
    wrong: str
    likeliest: str = "invariants_hold"


BREAKS = {
    "near list overflow": Break("ties", "return OVERFLOWED", "return 0"),
    "long near lists": Break("ties", "while first < near:", "while first < 0:"),
    "end of a row": Break("ties", "tied & in_row(synapses, u, first)", "tied"),
    "empty neighbours": Break("transfer", "note_broken(state, x, UP)", "pass"),
    "window repair": Break("repair", "_add_near(state, synapses.neighbour[k], u, ", "max(u, "),
    "floor repair": Break("repair", "add_extra(state, synapses.neighbour[k], u, ", "max(u, "),
    "extras overflow": Break("commit", " or clock.slots > len(state.next_in_chain)", ""),
    "stale queue": Break(
        "extras", "clock.opened, clock.sifted = opened, 0", "clock.opened = opened", "transition"
    ),
    "vacated slots": Break("extras", "state.pair[slot].source = nobody(state)", "pass"),
    "marks for a field": Break("repair", "mark(state, side, u)", "pass"),
    "marks for a floor": Break("repair", "mark(state, UP, u)", "pass"),
    "marks for an empty source": Break("transfer", "mark(state, DOWN, u)", "pass"),
    "marks for a slot": Break("extras", "mark(state, SLOT, slot)", "pass"),
    "marks for a swap": Break("sieve", "abs(gap) <= _SWAP_RANGE", "gap == 1", "a_swap"),
    "single ticks near a limit": Break(
        "rates", "return BLOCK * int(", "return 0 * int(", "transition"
    ),
    "skipped iterations": Break(
        "rates", "math.log1p(listed", "(listed", "transition and 100-tight"
    ),
    "reversed entries": Break("synapses", "    return low\n", "    return entry\n"),
    "flow overflow": Break("tally", "carries += 1", "pass", "carries"),
    "pieces of the table": Break("plan", " - uint64(before)", "", "in_pieces"),
    "frozen only if cold": Break("frozen", "change < 0 or room <= 0", "change < 0", "is_hot"),
    "planning beside the chain": Break(
        "engine", "(self._charge.copy()", "(self._charge", "ignores_threads"
    ),
}


def broken_source(name: str) -> str:
    """The text of the module with this fault."""
    module, right, wrong, likeliest = BREAKS[name]
    source = (PACKAGE / f"dynamics/{module}.py").read_text("utf-8")
    if source.count(right) != 1 or likeliest.split()[0] not in (ROOT / TESTS).read_text("utf-8"):
        sys.exit(f"{name}: the code or its test has changed, so update this break")
    return source.replace(right, wrong)


def run_tests(scratch: Path, *selection: str) -> subprocess.CompletedProcess[str]:
    """Test the copy, as far as the first failure."""
    pytest = [sys.executable, "-B", "-m", "pytest", "-xv", "-n0", "-pno:cacheprovider", "--tb=line"]
    return subprocess.run(
        [*pytest, *selection],
        cwd=ROOT,
        env=os.environ | {"PYTHONPATH": str(scratch), "NUMBA_CACHE_DIR": str(scratch)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=MOST_SECONDS,
    )


def try_break(name: str, scratch: Path) -> tuple[bool, str]:
    """Whether a test fails or crashes with this fault and passes without it, and what happened."""
    fault = BREAKS[name]
    module = f"dynamics/{fault.module}.py"
    (scratch / "spikeflow" / module).write_text(broken_source(name), "utf-8")
    try:
        broken = run_tests(scratch, TESTS, "-k", fault.likeliest)
        if broken.returncode == 0:
            broken = run_tests(scratch, TESTS, "-k", f"not ({fault.likeliest})")
    finally:
        shutil.copy2(PACKAGE / module, scratch / "spikeflow" / module)
    if broken.returncode == 0:
        return False, "every test passes"
    started = re.findall(rf"^({TESTS}::\S+)", broken.stdout, re.MULTILINE)
    if (
        broken.returncode not in {1, *CRASHES}
        or not started
        or NOT_VALID_CODE.search(broken.stdout)
    ):
        return False, f"the run itself is broken\n{broken.stdout}"
    mended = run_tests(scratch, started[-1])
    if mended.returncode:
        return False, f"{started[-1]} fails without the break too\n{mended.stdout}"
    return True, f"{started[-1]} {'fails' if broken.returncode == 1 else 'crashes'}"


def all_are_caught(names: list[str]) -> bool:
    """The breaks share one copy, so each compiles only the kernels that import its module."""
    verdicts = []
    with tempfile.TemporaryDirectory() as scratch:
        shutil.copytree(PACKAGE, Path(scratch, "spikeflow"), ignore=shutil.ignore_patterns("*.pyc"))
        for name in names:
            began = time.monotonic()
            try:
                caught, how = try_break(name, Path(scratch))
            except subprocess.TimeoutExpired:
                caught, how = False, "the tests did not end"
            verdict = "caught" if caught else "NOT CAUGHT"
            print(f"{name}: {verdict} after {time.monotonic() - began:.0f} s: {how}", flush=True)
            verdicts.append(caught)
    return all(verdicts)


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    if unknown := set(options.names) - set(BREAKS):
        parser.error(f"no break is called {unknown.pop()!r}; there are: {', '.join(BREAKS)}")
    for name in BREAKS:  # even those that will not run must still apply
        broken_source(name)
    names = options.names or list(BREAKS)
    with ThreadPoolExecutor(WORKERS) as pool:
        shares = [names[first::WORKERS] for first in range(WORKERS)]
        return int(not all(list(pool.map(all_are_caught, shares))))


if __name__ == "__main__":
    sys.exit(main())
