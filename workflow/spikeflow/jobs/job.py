"""What a rule hands to its job."""

import json
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, TextIO

from spikeflow.basics.errors import InputError
from spikeflow.basics.sources import file_digest
from spikeflow.storage.atomic import write_text
from spikeflow.sweep.config import Sweep
from spikeflow.sweep.desk import Desk, read_head, read_json
from spikeflow.sweep.study import remove_report

_MOST_SHOWN = 100  # lines on the console; the log has all
_LEAVE_THE_REPORT = ("open_study", "open_analyses", "report")  # the others write what it shows


@dataclass
class Job:
    """An order, and the means to report on it."""

    order: Path
    threads: int
    outputs: list[str]
    console: TextIO
    notes: list[str] = field(default_factory=list)

    @cached_property
    def head(self) -> dict[str, Any]:
        """What the order says about the job."""
        return read_head(self.order)

    @cached_property
    def desk(self) -> Desk:
        """Where the order lies."""
        return Desk(Path(self.head["root"]))

    @property
    def shelf(self) -> Path:
        """Where this run of the workflow moves what it supersedes."""
        return Path(self.head["shelf"])

    @cached_property
    def sweep(self) -> Sweep:
        """For a job that writes tables or figures."""
        return Sweep.restore(self.head["description"]["config"])

    @property
    def home(self) -> Path:
        """The folder that has the sweep's tables/ and figures/."""
        return self.desk.root / self.sweep.home

    @property
    def files(self) -> list[str]:
        """The rule's outputs, without the receipt."""
        return [path for path in self.outputs if not path.endswith(".done")]

    @property
    def provenance(self) -> dict[str, Any]:
        """For a table of the whole sweep."""
        return {"parameters": self.sweep.only_points()}

    def say(self, text: str) -> None:
        """Tell the user, and not only the log."""
        print(text, file=sys.stderr, flush=True)
        if len(self.notes) <= _MOST_SHOWN and text not in self.notes:
            self.notes.append(text if len(self.notes) < _MOST_SHOWN else "More is in the log.")
            print(f"spikeflow: {self.notes[-1]}", file=self.console, flush=True)

    @cached_property
    def _receipts(self) -> list[dict[str, Any]]:
        return [read_json(self.desk.file(name, "done")) for name in self.head["after"]]

    def failed_before(self) -> dict[str, str]:
        """The folders that earlier jobs could not do, each with the cause."""
        return {f: why for each in self._receipts for f, why in each.get("failed", {}).items()}

    def require_all_before(self) -> None:
        """Stop if an earlier job left a folder undone: a table must not lack rows."""
        for note in (note for each in self._receipts for note in each.get("unseen", ())):
            self.say(note)
        if failed := self.failed_before():
            causes = list(dict.fromkeys(failed.values()))
            more = [f"and {len(causes) - _MOST_SHOWN} more"] * (len(causes) > _MOST_SHOWN)
            heading = "all other points are stored, but no table is made until these are mended:"
            raise InputError("\n  ".join([heading, *causes[:_MOST_SHOWN], *more]))

    def finish_batch(self, failed: dict[str, str]) -> None:
        """Write the receipt. A node's console is not the user's, so its notes are passed on."""
        report = {"failed": failed, "unseen": self.notes if self.head["is_remote"] else []}
        self._write_receipt({key: value for key, value in report.items() if value})

    def finish_study_job(self, watched: Iterable[Path] = ()) -> None:
        """Write the receipt, and the digests by which a later plan sees that the outputs, and
        the `watched` files, are as they are now."""
        files = [*self.files, *map(str, watched)]
        made = {"key": self.head["key"], "files": {path: file_digest(path) for path in files}}
        write_text(self.desk.file(self.head["name"], "made"), json.dumps(made))
        if self.head["job"] not in _LEAVE_THE_REPORT:
            remove_report(self.home)
        self._write_receipt({})

    def _write_receipt(self, report: dict[str, Any]) -> None:
        write_text(self.desk.file(self.head["name"], "done"), json.dumps(report))
