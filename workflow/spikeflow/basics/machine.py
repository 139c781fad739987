"""This machine: its cores, and its file locks."""

import fcntl
import os
from typing import IO, Any


def available_cores() -> int:
    """The cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def take_lock(file: IO[Any], wait: bool = False) -> bool | None:
    """Lock a file until it is closed or the process dies. False if another process has the lock,
    and None on a file system without locks."""
    try:
        fcntl.flock(file, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    except OSError:
        return None
    return True
