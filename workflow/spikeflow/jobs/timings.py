"""The time and memory that each unit took. Snakemake's benchmarks are of whole batches."""

import os
import re
import resource
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

Usage = tuple[float, float, float]  # seconds, CPU seconds, and the job's peak so far in MB
_FOLDER = "logs/timings"


class Timings:
    """Each job adds to a file of its own."""

    def __init__(self, results: Path) -> None:
        self._path = results / _FOLDER / f"{time.time_ns()}-{os.getpid()}.tsv"
        self._file: TextIO | None = None

    @contextmanager
    def of(self, stage: str, folder: str) -> Iterator[None]:
        """Time the work inside, if it succeeds."""
        began, cpu = time.monotonic(), time.process_time()
        yield
        if self._file is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            self._file = self._path.open("w", buffering=1)
        usage = f"{time.monotonic() - began:.4f}\t{time.process_time() - cpu:.4f}\t{peak_mb():.0f}"
        self._file.write(f"{stage}\t{folder}\t{usage}\n")


def peak_mb() -> float:
    """Of this process."""
    if sys.platform == "linux":  # here `ru_maxrss` starts from the size of the parent process
        return (
            int(Path("/proc/self/status").read_bytes().partition(b"VmHWM:")[2].split()[0]) / 2**10
        )
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def latest_usage(results: Path, stage: str, folders: list[str]) -> dict[str, Usage]:
    """Of those of the folders that have been timed."""
    wanted, found = set(folders), {}
    for page in sorted((results / _FOLDER).glob("*.tsv")):
        with page.open(errors="replace") as lines, suppress(ValueError):  # a kill may cut a line
            for line in lines:
                name, folder, seconds, cpu, peak = line.split("\t")
                if name != stage:  # a page has one stage
                    break
                if folder in wanted:
                    found[folder] = float(seconds), float(cpu), float(peak)
    for folder in wanted - found.keys():  # 0.2.0 kept them in its logs
        with suppress(OSError, ValueError):
            log = (results / "logs" / folder / f"{stage}.log").read_text("utf-8")
            seconds, cpu, peak = re.findall(r"=([\d.]+)", log.rpartition("done: ")[2])
            found[folder] = float(seconds), float(cpu), float(peak)
    return {folder: found[folder] for folder in folders if folder in found}
