"""Start one job: `python -P launch.py PARENT ORDER THREADS LOG OUTPUT...`.

This is run by path, so that it also works in a conda environment without spikeflow installed.
"""

import gc
import importlib
import importlib.util
import logging
import os
import sys
import threading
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


def _end_with(parent: int) -> None:
    """A job that outlived a killed Snakemake would compete with the next run."""
    while os.getppid() == parent:
        time.sleep(0.2)
    os._exit(1)


def main(parent: str, order: str, threads: str, log: str, *outputs: str) -> int:
    """Run the job with its messages going to the log. Mistakes in the input are also shown."""
    threading.Thread(target=_end_with, args=[int(parent)], daemon=True).start()
    gc.set_threshold(100_000)  # by default, collecting during imports takes a tenth of a second
    console = os.fdopen(os.dup(2), "w", errors="backslashreplace")
    log_file = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND, 0o666)
    os.dup2(log_file, 1)
    os.dup2(log_file, 2)
    logging.basicConfig(format="%(message)s")
    logging.getLogger("spikeflow").setLevel(logging.INFO)
    logging.getLogger("spikeflow.user_files").setLevel(logging.WARNING)  # the job says that itself
    logging.getLogger("spikeflow.kernel.cache").addHandler(logging.StreamHandler(console))
    os.environ.setdefault("SPIKEFLOW_SPARE_CACHE", ".snakemake/spikeflow/kernels")
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its rounding depends on the number of threads
    _import_package()
    from spikeflow.basics.errors import InputError
    from spikeflow.jobs.job import Job
    from spikeflow.jobs.timings import peak_mb

    job = Job(Path(order), int(threads), list(outputs), console)
    module = "batch" if "stage" in job.head else job.head["job"]
    try:
        importlib.import_module(f"spikeflow.jobs.{module}").run(job)
    except (InputError, OSError) as error:
        for stream in (console, sys.stderr):
            print(f"spikeflow: {error}", file=stream, flush=True)
        return 1
    except KeyboardInterrupt:
        return 130
    print(f"done: threads={threads} cpu_seconds={time.process_time():.2f} peak_mb={peak_mb():.0f}")
    return 0


if __name__ == "__main__":
    status = main(*sys.argv[1:])
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)  # outputs are on disk; unloading numba only takes time
