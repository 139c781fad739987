"""Add up the units sent along each entry."""

import numpy as np

from spikeflow.dynamics.state import REVERSED
from spikeflow.dynamics.synapses import Synapses, mirror_entry
from spikeflow.kernel.jit import kernel

_CARRY = 255
_ENTRIES_PER_CARRY = 4  # at least, or the list of carries would outgrow the digits
_BLOCK = 1 << 20


class Tally:
    """Nearly all flows are small, so each entry has only a byte.

    Its *digit* is 0 until it is used, and then counts from 1 to 255, round and round. Each round
    puts the entry on a list of *carries*. Only in a long, warm run are those so many that they are
    added into an array of their own.
    """

    def __init__(self, entries: int) -> None:
        self._digits, self._carried = np.zeros(entries, np.uint8), np.zeros(0, np.int64)
        self._carries, self._listed = np.empty(entries // _ENTRIES_PER_CARRY, np.uint32), 0

    def add(self, synapses: Synapses, sent: np.ndarray) -> None:
        """Count the logged transfers. The log is overwritten."""
        self._carry(sent[: _add(synapses, sent, self._digits)])

    def flow(self) -> np.ndarray:
        """The units sent along each entry, in a new array."""
        flow = self._digits.astype(np.int64)
        flow[: len(self._carried)] += self._carried
        np.add.at(flow, self._carries[: self._listed], _CARRY)
        return flow

    def count_unused(self, counts: np.ndarray) -> None:
        """Add 1 for each entry that has carried nothing."""
        for first in range(0, len(counts), _BLOCK):
            counts[first : first + _BLOCK] += self._digits[first : first + _BLOCK] == 0

    def save(self) -> dict[str, np.ndarray]:
        """What `restore` takes."""
        carries = self._carries[: self._listed]
        return {"digits": self._digits, "carried": self._carried, "carries": carries}

    def restore(self, saved: dict[str, np.ndarray]) -> None:
        """Go on from a saved count."""
        self._digits, self._carried = saved["digits"], saved["carried"]
        self._carry(saved["carries"])

    def _carry(self, entries: np.ndarray) -> None:
        if self._listed + len(entries) <= len(self._carries):
            self._carries[self._listed : self._listed + len(entries)] = entries
            self._listed += len(entries)
            return
        if not len(self._carried):
            self._carried = np.zeros(len(self._digits), np.int64)
        for carries in (self._carries[: self._listed], entries):
            np.add.at(self._carried, carries, _CARRY)
        self._listed = 0


@kernel
def _add(synapses: Synapses, sent: np.ndarray, digits: np.ndarray) -> int:
    """Returns the number of carries, which it lists at the start of `sent`."""
    carries = 0
    for logged in sent:
        entry = logged if logged < REVERSED else mirror_entry(synapses, logged - REVERSED)
        if digits[entry] == _CARRY:
            digits[entry], sent[carries] = 0, entry
            carries += 1
        digits[entry] += 1
    return carries
