"""Tell the user how far the whole sweep is, and how it ended."""

import threading
import time
from collections.abc import Callable

from spikeflow.basics.amounts import as_count, as_time
from spikeflow.sweep.desk import read_json
from spikeflow.sweep.orders import Orders

_EVERY = 10  # seconds, at first
_START_UP = {False: 0.6, True: 10}  # seconds for a job, here and on a cluster
_MOST_CREDIT = 0.9  # of a unit that is still running


def follow(orders: Orders, say: Callable[[str], None]) -> None:
    """Report in the background until the workflow ends, less often as time goes by."""
    began, start_up = time.time(), _START_UP[orders.plan.venue.is_cluster]
    batches = orders.plan.batches.items()
    jobs = {name: start_up + batch.seconds for name, batch in batches if batch.work}

    def report() -> None:
        total, before = sum(jobs.values()), 0.0
        while jobs:
            time.sleep(max(_EVERY, (time.time() - began) / 20))
            done = total - _seconds_left(orders, jobs, began)
            if jobs and done > before:
                before, left = done, (time.time() - began) * (total - done) / done
                say(f"Sweep: {min(done / total, 0.99):.0%} done, about {as_time(left)} left.")

    threading.Thread(target=report, daemon=True).start()


def _seconds_left(orders: Orders, jobs: dict[str, float], began: float) -> float:
    """Of the estimated work. Jobs that have ended are taken out of `jobs`."""
    left = 0.0
    for name, seconds in list(jobs.items()):
        if orders.desk.file(name, "done").exists():
            del jobs[name]
            continue
        left += seconds
        now = read_json(orders.desk.file(name, "progress"))
        if now.get("since", 0) > began:
            left -= now["done"] + min(time.time() - now["since"], _MOST_CREDIT * now["seconds"])
    return left


def last_words(orders: Orders, home: str, succeeded: bool) -> str:
    """Where the results are, how the paper's claims came out, and what was moved aside."""
    lines, place = [], (orders.desk.root / home).absolute()
    if orders.shelf.exists():
        files = as_count(sum(path.is_file() for path in orders.shelf.rglob("*")), "file")
        lines.append(f"Superseded, and kept: {files} in {orders.shelf.absolute()}")
    if not succeeded:
        for name, batch in orders.plan.batches.items():
            now = read_json(orders.desk.file(name, "progress"))
            if now.get("shelf") == str(orders.shelf):
                lines.append(f"{batch.stage.name} stopped in {now['folder']}")
        return "\n".join(lines)
    kinds = [kind for kind in ("figures", "tables") if (place / kind).exists()]
    lines += [f"{kind.capitalize()}: {place / kind}" for kind in kinds]
    if (claims := place / "tables/claims.md").exists():
        lines.append(f"{claims.read_text('utf-8').splitlines()[0]} See {claims.name}.")
    if (report := place / "report.html").exists():
        lines.append(f"Start with the report, in any browser: {report}")
    return "\n".join(lines)
