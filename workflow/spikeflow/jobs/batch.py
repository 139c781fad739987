"""Do one stage in each folder of a batch. An expensive point is a batch of one."""

import json
import os
import sys
import time
import traceback
from importlib import import_module
from pathlib import Path

from spikeflow.basics.errors import DamagedFile, InputError
from spikeflow.basics.parameters import GRAPH, NETWORK, RUN
from spikeflow.jobs.job import Job
from spikeflow.jobs.task import Task
from spikeflow.jobs.timings import Timings
from spikeflow.kernel.progress import Progress
from spikeflow.storage.checkpoint import CHECKPOINT, Checkpoint
from spikeflow.storage.inputs import Inputs
from spikeflow.storage.superseded import set_aside, shelves
from spikeflow.sweep.desk import read_json, read_work
from spikeflow.sweep.ledger import Ledger, entry_for, state_of
from spikeflow.sweep.methods import method_of
from spikeflow.sweep.points import folder_at
from spikeflow.sweep.stages import FITTED, kind_of, stage_named
from spikeflow.sweep.terms import TermsOf
from spikeflow.sweep.units import Unit

_PROGRESS_BYTES = 2048
_MAY_USE_PANDAS = ("analyse", "import_network", "import_graph", "fit")


class _WithoutPandas:
    """PyArrow imports pandas if it can, which slows the start of jobs that do not use it."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def run(job: Job) -> None:
    """Each result is stored as soon as it is made. A folder that fails is named in the receipt,
    so that the later stages can go on with the others."""
    if job.head["job"] not in _MAY_USE_PANDAS:
        sys.meta_path.insert(0, _WithoutPandas)
    worker, failed = _Worker(job), job.failed_before()
    failed_before = bool(failed)  # a fit reads from many folders, and needs them all
    progress = job.desk.file(job.head["name"], "progress")
    # The folder in which the last attempt died goes last, in case it was the cause.
    suspect, done = read_json(progress).get("folder"), 0.0
    with progress.open("wb", buffering=0) as report:
        for folder, seconds in sorted(read_work(job.order), key=lambda each: each[0] == suspect):
            now = {"folder": folder, "seconds": seconds, "done": done, "since": time.time()}
            text = json.dumps(now | {"shelf": str(job.shelf)}).ljust(_PROGRESS_BYTES)
            os.pwrite(report.fileno(), text.encode(), 0)
            done += seconds
            if (failed_before and kind_of(folder) == FITTED) or any(
                folder_at(folder, level) in failed for level in (NETWORK, RUN, GRAPH)
            ):
                continue
            if why := worker.do(folder):
                failed[folder] = why
                job.say(why)
    progress.unlink(missing_ok=True)
    job.finish_batch(failed)


class _Worker:
    """Brings one folder after another up to date."""

    def __init__(self, job: Job) -> None:
        self._job, self._results, self._shelf = job, job.desk.results, job.shelf
        config = job.head["config"]
        self._stage = stage_named(job.head["stage"], config["measures"])
        # Not from the order: the code or a user's file may have been edited since the plan.
        method = method_of(self._stage, job.desk.folder)
        self._terms = TermsOf(self._stage, method, config, config.get("fits", {}))
        module, name = self._stage.code[0]
        self._compute = getattr(import_module(module), name)
        self._ledger, self._timings = Ledger(job.desk.folder), Timings(self._results)
        self._shelves, self._last = shelves(self._results), Inputs(Path(), {})

    def do(self, folder: str) -> str | None:
        """Returns why the folder failed, if it did. The machine's failures end the job."""
        try:
            self._update(Unit(self._results, self._stage, folder, self._terms(folder)))
        except DamagedFile as error:
            set_aside(Path(error.path), self._results, self._shelf)
            return str(error)
        except (InputError, FileNotFoundError) as error:
            return f"{error} ({self._stage.name} of {folder})"
        except OSError:
            raise
        except MemoryError:
            if self._job.head["is_remote"]:  # the retry will have more
                raise
            return f"{self._stage.name} ran out of memory in {folder}"
        except Exception as error:
            traceback.print_exc()
            return f"{self._stage.name} failed in {folder}: {error!r}"
        return None

    def _update(self, unit: Unit) -> None:
        inputs = state_of(unit.inputs.values())
        if not unit.is_current():
            for path in unit.damaged:
                self._job.say(f"{path} is damaged, and is being rebuilt.")
            if results := unit.take_back(self._shelves):
                superseded = unit.store(results, self._shelf)
            else:
                print(f"{self._stage.name} {unit.folder}", file=sys.stderr)
                with self._timings.of(self._stage.name, unit.folder):
                    superseded = unit.store(self._compute(self._task(unit)), self._shelf)
            if superseded:
                self._job.say(f"Superseded numbers of {unit.folder} are kept in {self._shelf}")
        if self._stage.name == "simulate":
            Checkpoint(self._results / unit.folder / CHECKPOINT).remove()
        outputs = state_of(unit.outputs.values())
        self._ledger.add(entry_for(unit.terms.digest, unit.folder, inputs, outputs))

    def _task(self, unit: Unit) -> Task:
        job = self._job
        files = {stem: Path(path) for stem, path in unit.inputs.items()}
        # A user's function might change what it is given.
        shared = None if self._stage.users_file else self._last
        self._last = inputs = Inputs(self._results / unit.folder, files, shared)
        if job.console.isatty() and job.head["is_own"]:
            Progress.terminal = job.console
            shown = unit.point.keys() & {"network", "radius", "alpha"}
            Progress.label = " ".join(f"{key}={unit.point[key]}" for key in sorted(shown))
        source = unit.terms.settings.get("source", {})
        pace = job.head["config"]["checkpoint_seconds"]
        return Task(
            self._stage, unit.folder, inputs, job.threads, unit.precision, source, pace, job.say
        )
