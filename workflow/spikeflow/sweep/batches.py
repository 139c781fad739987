"""Share out a stage's folders among jobs. This decides speed, and never a number."""

import math
from collections.abc import Mapping
from typing import NamedTuple

from spikeflow.basics.parameters import RUN
from spikeflow.sweep.points import folder_at

_MOST_JOBS = 200  # of each size, for a stage: Snakemake's cost per job grows with their number
# More jobs cost their start-up, and fewer leave cores idle at the end. The best number goes as
# the root of the work times the cores, over this many seconds.
_BALANCE = 8


class Venue(NamedTuple):
    """Where the jobs run."""

    width: int  # how many run side by side
    is_cluster: bool

    @property
    def least_batch(self) -> float:
        """The seconds of work that repay starting a job, or waiting in a queue."""
        return 300 if self.is_cluster else 2

    @property
    def most_jobs(self) -> int:
        """Of each size, for a stage."""
        return max(_MOST_JOBS, 2 * self.width)

    def expensive(self, seconds: Mapping[str, float]) -> set[str]:
        """The folders whose work deserves a job of its own."""
        least = max(30 if self.is_cluster else 5, sum(seconds.values()) / self.most_jobs)
        return {folder for folder, each in seconds.items() if each >= least}


def share_out(
    seconds: Mapping[str, float], apart: set[str], venue: Venue
) -> list[tuple[str | None, list[str]]]:
    """The folders of each job, with the folder that the job is named after, if it has one.

    An expensive folder is alone. So are those in or below a folder that is set `apart`.
    """
    alone = venue.expensive(seconds)
    own: dict[str, list[str]] = {}
    cheap = []
    for folder in seconds:
        if folder in alone:
            own[folder] = [folder]
        elif apart and (run := folder_at(folder, RUN)) in apart:
            own.setdefault(run, []).append(folder)
        else:
            cheap.append(folder)
    named = [(group[0] if len(group) == 1 else name, group) for name, group in own.items()]
    return [*named, *((None, batch) for batch in _cut(cheap, seconds, venue))]


def _cut(folders: list[str], seconds: Mapping[str, float], venue: Venue) -> list[list[str]]:
    """Stretches of about equal work, with the graphs of a run kept together where they are few."""
    total = sum(seconds[folder] for folder in folders)
    rounds = math.ceil(math.sqrt(total / venue.width / _BALANCE))
    count = max(min(rounds * venue.width, int(total / venue.least_batch), venue.most_jobs), 1)
    batches: list[list[str]] = []
    done, share = 0.0, total / count
    for folder in folders:
        excess = done + seconds[folder] / 2 - len(batches) * share
        if not batches or (
            excess > 0
            and (excess > share / 4 or folder_at(folder, RUN) != folder_at(batches[-1][-1], RUN))
        ):
            batches.append([])
        batches[-1].append(folder)
        done += seconds[folder]
    return batches
