"""Progress of a long stage: a bar in a terminal, plain lines in a log."""

import sys
import time
from typing import TextIO

from tqdm import tqdm

_QUIET_SECONDS, _LINE_SECONDS = 2, 10


class Progress:
    """A short stage shows nothing."""

    # A job whose output goes to a log sets this to the workflow's terminal, if there is one.
    terminal: TextIO | None = None
    label = ""

    def __init__(self, stage: str, unit: str, show: bool) -> None:
        self._stage, self._unit, self._began = stage, unit, time.monotonic()
        stream = self.terminal or sys.stderr
        self._bar = None
        if show and stream.isatty():
            self._bar = tqdm(
                desc=f"{stage} {self.label}".strip(),
                unit=f" {unit}",
                unit_scale=True,
                file=stream,
                delay=_QUIET_SECONDS,
                leave=False,
                dynamic_ncols=True,
            )
        writes_lines = show and not sys.stderr.isatty()
        self._next_line = self._began + _QUIET_SECONDS if writes_lines else float("inf")

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def show(self, done: int, total: int | None) -> None:
        """Report that `done` of `total` units are finished."""
        if self._bar is not None:
            self._bar.total = total
            self._bar.update(done - self._bar.n)
        if (now := time.monotonic()) >= self._next_line:
            self._next_line = now + _LINE_SECONDS
            share = f" of {total:.3g}" if total else ""
            line = f"{self._stage}: {done:.3g}{share} {self._unit} in {now - self._began:.0f} s"
            print(line, file=sys.stderr, flush=True)
