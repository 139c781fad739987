"""The way to debug a kernel that CONTRIBUTING.md recommends."""

import os
import subprocess
import sys

# It reads one place past a view, which is harmless.
PAST_THE_END = """
import numpy as np
from spikeflow.graph.mirror import _count_kept
_count_kept(0, 1, np.array([0, 4]), np.ones(4, bool)[:3], np.zeros(1, int))
"""


def test_checked_and_unchecked_kernels_are_cached_apart(tmp_path):
    def errors(checked):
        switches = {"NUMBA_CACHE_DIR": str(tmp_path), "NUMBA_BOUNDSCHECK": checked}
        command = [sys.executable, "-c", PAST_THE_END]
        return subprocess.run(command, env=os.environ | switches, capture_output=True).stderr

    assert b"IndexError" in errors("1")
    assert b"Error" not in (said := errors("0")) and b"is compiling" in said
