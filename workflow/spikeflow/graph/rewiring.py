"""Random graphs with given degrees, by switching the ends of edges.

A switch is refused if it would make an edge that is there already. Few would, so a table of all
edges would be read and changed mostly in vain. Each round first passes its proposed edges through
a Bloom filter of the old edges and the earlier proposals. Only the *suspects*, which the filter
may have seen, get a place in a table, which says at each moment whether they are there.
"""

from collections.abc import Iterator

import numpy as np
from numba import uint64

from spikeflow.graph.csr import Rows
from spikeflow.graph.pairs import keys_of, upper_of
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.random import below, bits

_FIRST_ROUNDS, _LATER_ROUNDS = 10, 4
_NONE = 0  # the key of the self-loop (0, 0), which no graph has
_FREE, _ABSENT, _PRESENT = range(3)  # a slot's state
_AHEAD = 32
_SLOTS_PER_SUSPECT = 16  # so that looking for another edge nearly always ends at once


def rewirings(upper: Rows, rng: np.random.Generator) -> Iterator[Rows]:
    """Upper triangles with the same degrees, from one chain of edge switches.

    In a round, the edges are paired at random, and nearly every pair tries to swap ends.
    """
    keys = keys_of(upper).view(np.uint64)
    proposed, suspects = np.zeros((2, len(keys)), np.uint64)
    bloom = np.empty(1 << (len(keys) // 2).bit_length(), np.uint64)
    rounds = _FIRST_ROUNDS
    while True:
        for _ in range(rounds):
            _propose(keys, rng.integers(2**63), proposed)
            count = _find_suspects(keys, proposed, bloom, suspects)
            slots = 1 << min(_SLOTS_PER_SUSPECT * count, 2 * len(keys)).bit_length()
            table, state = np.empty(slots, np.uint64), np.zeros(slots, np.uint8)
            _switch(keys, proposed, suspects[:count], table, state)
        yield upper_of(np.sort(keys.view(np.int64)), len(upper.start) - 1)
        rounds = _LATER_ROUNDS


@kernel
def _propose(keys: np.ndarray, seed: int, proposed: np.ndarray) -> None:
    """Shuffle the edges, and propose two new ones for each pair of them, or none."""
    shuffle, coins = bits(seed, 1), bits(seed, 2)
    for index in range(len(keys) - 1, 0, -1):
        prefetch(keys, below(shuffle, index - _AHEAD, max(index - _AHEAD + 1, 1)))
        other = below(shuffle, index, index + 1)
        keys[uint64(index)], keys[other] = keys[other], keys[uint64(index)]
    for pair in range(len(keys) // 2):
        coin = bits(coins, pair)
        one, two, allowed = _switched(keys, pair, coin)
        rests = coin >> uint64(60) == 0  # some pairs rest, or the chain could be periodic
        tries = uint64(allowed & ~rests)
        proposed[2 * pair], proposed[2 * pair + 1] = one * tries, two * tries


@step
def _switched(keys: np.ndarray, pair: int, coin: int) -> tuple[int, int, bool]:
    """The two edges after swapping ends, one way or the other, and whether neither is a loop."""
    a, b = keys[2 * pair] >> uint64(32), uint64(np.uint32(keys[2 * pair]))
    c, d = keys[2 * pair + 1] >> uint64(32), uint64(np.uint32(keys[2 * pair + 1]))
    c, d = (d, c) if coin & uint64(1) else (c, d)
    return (
        min(a, d) << uint64(32) | max(a, d),
        min(c, b) << uint64(32) | max(c, b),
        (a != d) & (c != b),
    )


@kernel
def _find_suspects(
    keys: np.ndarray, proposed: np.ndarray, bloom: np.ndarray, suspects: np.ndarray
) -> int:
    bloom[:], count = 0, uint64(0)
    for index in range(len(keys)):
        _remember(bloom, keys, index)
    for index in range(len(proposed)):
        suspects[count] = proposed[index]
        count += uint64(_remember(bloom, proposed, index) & (proposed[index] != _NONE))
    return count


@step
def _remember(bloom: np.ndarray, keys: np.ndarray, index: int) -> bool:
    """Set four bits of one word for this key, and return whether they were set before."""
    prefetch(bloom, _home(bloom, keys[uint64(min(index + _AHEAD, len(keys) - 1))]))
    word, digest, own = _home(bloom, keys[index]), _digest(keys[index]), uint64(0)
    for shift in range(40, 64, 6):
        own |= uint64(1) << (digest >> uint64(shift) & uint64(63))
    before = bloom[word]
    bloom[word] = before | own
    return before & own == own


@kernel
def _switch(
    keys: np.ndarray,
    proposed: np.ndarray,
    suspects: np.ndarray,
    table: np.ndarray,
    state: np.ndarray,
) -> None:
    """Make the switches one after another."""
    for key in suspects:
        slot = _find(table, state, key)
        table[slot], state[slot] = key, _ABSENT
    for index in range(len(keys)):
        prefetch(state, _home(state, keys[uint64(min(index + _AHEAD, len(keys) - 1))]))
        _note(table, state, keys[index], _PRESENT)
    for first in range(0, len(keys) - 1, 2):
        later = uint64(min(first + _AHEAD, len(keys) - 2))
        for place in (later, later + uint64(1)):
            prefetch(state, _home(state, keys[place]))
            prefetch(state, _home(state, proposed[place]))
        one, two = proposed[first], proposed[first + 1]
        if one != _NONE and not (_is_there(table, state, one) or _is_there(table, state, two)):
            for place in (first, first + 1):
                _note(table, state, keys[place], _ABSENT)
                _note(table, state, proposed[place], _PRESENT)
                keys[place] = proposed[place]


@step
def _is_there(table: np.ndarray, state: np.ndarray, key: int) -> bool:
    return state[_find(table, state, key)] == _PRESENT


@step
def _note(table: np.ndarray, state: np.ndarray, key: int, now: int) -> None:
    slot = _find(table, state, key)
    if state[slot] != _FREE:
        state[slot] = now


@step
def _find(table: np.ndarray, state: np.ndarray, key: int) -> int:
    """The key's slot in the hash table, or the free slot where it belongs. The states are small
    enough to stay in the cache, and nearly always say at once that the slot is free."""
    slot = _home(state, key)
    while state[slot] != _FREE and table[slot] != key:
        slot = (slot + uint64(1)) & uint64(len(state) - 1)
    return slot


@step
def _home(table: np.ndarray, key: int) -> int:
    return _digest(key) & uint64(len(table) - 1)


@step
def _digest(key: int) -> int:
    product = key * uint64(0x9E3779B97F4A7C15)
    return product ^ product >> uint64(32)
