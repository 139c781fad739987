"""Start one job: `python -P launch.py MODULE FOLDER THREADS LOG SETTINGS OUTPUT...`.

This is run by path, so that it also works in a conda environment without spikeflow installed.
"""

import gc
import importlib
import importlib.util
import json
import logging
import os
import resource
import sys
import time
from pathlib import Path


def _import_package() -> None:
    """Putting its parent on the path instead would expose the host's other packages too."""
    spec = importlib.util.spec_from_file_location(
        "spikeflow", Path(__file__).with_name("__init__.py")
    )
    assert spec and spec.loader
    sys.modules["spikeflow"] = package = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(package)


class _WithoutPandas:
    """PyArrow imports pandas if it can, which slows the start of jobs that do not use it."""

    @staticmethod
    def find_spec(name: str, *_: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)


def _peak_mb() -> float:
    if sys.platform == "linux":  # here `ru_maxrss` starts from the size of the parent process
        return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def main(module: str, folder: str, threads: str, log: str, settings: str, *outputs: str) -> int:
    """Run the job with its messages going to the log. Mistakes in the input are also shown."""
    began = time.monotonic()
    gc.set_threshold(100_000)  # by default, collecting during imports takes a tenth of a second
    console = os.fdopen(os.dup(2), "w")
    log_file = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o666)
    os.dup2(log_file, 1)
    os.dup2(log_file, 2)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spikeflow").setLevel(logging.INFO)
    os.environ.setdefault("SPIKEFLOW_SPARE_CACHE", ".snakemake/spikeflow")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its rounding depends on the number of threads
    _import_package()
    from spikeflow.basics.errors import InputError
    from spikeflow.jobs.job import Job
    from spikeflow.kernel.progress import Progress

    results = Path(outputs[0]).parents[len(Path(folder).parts)]
    job = Job(results, folder, int(threads), json.loads(settings))
    if console.isatty() and "=" in folder:
        Progress.terminal = console
        Progress.label = " ".join(
            f"{k}={v}" for k, v in job.point.items() if k in ("network", "radius", "alpha")
        )
    try:
        run = importlib.import_module(f"spikeflow.jobs.{module}").run
        if "pandas" not in sys.modules and module != "analysis":
            sys.meta_path.insert(0, _WithoutPandas)
        run(job)
    except (InputError, OSError) as error:
        for stream in (sys.stderr, console):
            print(f"spikeflow: {error}", file=stream, flush=True)
        return 1
    except KeyboardInterrupt:
        return 130
    usage = resource.getrusage(resource.RUSAGE_SELF)
    cpu = usage.ru_utime + usage.ru_stime
    print(
        f"done: seconds={time.monotonic() - began:.2f} "
        f"cpu_seconds={cpu:.2f} peak_mb={_peak_mb():.0f}"
    )
    return 0


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(
        status
    )  # outputs are on disk; unloading numba, or waiting for helpers, only takes time
