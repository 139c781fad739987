"""Random graphs to compare a graph with. Each is an upper triangle."""

from collections.abc import Iterator

import numpy as np
from numba import uint64

from spikeflow.graph.csr import Rows
from spikeflow.graph.mirror import select
from spikeflow.graph.pairs import keys_of, upper_of
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import kernel, step
from spikeflow.kernel.random import below, bits

_FIRST_ROUNDS, _LATER_ROUNDS = 10, 4
_FREE = 0  # the key of the self-loop (0, 0), which no graph has
_AHEAD = 8


def uniform_graph(nodes: int, edges: int, rng: np.random.Generator) -> Rows:
    """Erdős and Rényi's G(n, m)."""
    before = np.concatenate([[0], np.cumsum(np.arange(nodes)[::-1])])  # pairs in the earlier rows
    chosen = np.sort(rng.choice(before[-1], edges, replace=False, shuffle=False))
    start = np.searchsorted(chosen, before)
    shift = np.repeat(np.arange(1, nodes + 1) - before[:-1], np.diff(start))
    return Rows(start.astype(np.uint32), (chosen + shift).astype(np.uint32))


def thinned(upper: Rows, edges: int, rng: np.random.Generator) -> Rows:
    """A uniform choice of so many of the graph's edges."""
    keep = np.arange(len(upper.neighbour)) < edges
    rng.shuffle(keep)
    return select(upper, keep, 1)


def rewirings(upper: Rows, rng: np.random.Generator) -> Iterator[Rows]:
    """Graphs with the same degrees, from one chain of edge switches.

    In a round, the edges are paired at random, and nearly every pair tries to swap ends.
    """
    keys = keys_of(upper).view(np.uint64)
    table = np.zeros(1 << (2 * len(keys)).bit_length(), np.uint64)
    _fill(table, keys)
    rounds = _FIRST_ROUNDS
    while True:
        for _ in range(rounds):
            _switch_round(table, keys, rng.integers(2**63))
        yield upper_of(np.sort(keys.view(np.int64)), len(upper.start) - 1)
        rounds = _LATER_ROUNDS


@step
def _home(table: np.ndarray, key: int) -> int:
    return bits(key, 0) & uint64(len(table) - 1)


@step
def _find(table: np.ndarray, key: int) -> int:
    """The key's slot in the hash table, or the free slot where it belongs."""
    slot = _home(table, key)
    while table[slot] != key and table[slot] != _FREE:
        slot = (slot + uint64(1)) & uint64(len(table) - 1)
    return slot


@step
def _remove(table: np.ndarray, key: int) -> None:
    """Free the slot, then move up the keys that it had pushed along."""
    hole, mask = _find(table, key), uint64(len(table) - 1)
    slot = (hole + uint64(1)) & mask
    while table[slot] != _FREE:
        if (slot - _home(table, table[slot])) & mask >= (slot - hole) & mask:
            table[hole], hole = table[slot], slot
        slot = (slot + uint64(1)) & mask
    table[hole] = _FREE


@kernel
def _fill(table: np.ndarray, keys: np.ndarray) -> None:
    for index, key in enumerate(keys):
        prefetch(table, _home(table, keys[min(index + _AHEAD, len(keys) - 1)]))
        table[_find(table, key)] = key


@step
def _switched(keys: np.ndarray, pair: int, coin: int) -> tuple[int, int, bool]:
    """The two edges after swapping ends, one way or the other, and whether neither is a loop."""
    a, b = keys[2 * pair] >> uint64(32), uint64(np.uint32(keys[2 * pair]))
    c, d = keys[2 * pair + 1] >> uint64(32), uint64(np.uint32(keys[2 * pair + 1]))
    c, d = (d, c) if coin & uint64(1) else (c, d)
    return (
        min(a, d) << uint64(32) | max(a, d),
        min(c, b) << uint64(32) | max(c, b),
        a != d and c != b,
    )


@kernel
def _switch_round(table: np.ndarray, keys: np.ndarray, seed: int) -> None:
    shuffle, coins = bits(seed, 1), bits(seed, 2)
    for index in range(len(keys) - 1, 0, -1):
        prefetch(keys, below(shuffle, index - _AHEAD, max(index - _AHEAD + 1, 1)))
        other = below(shuffle, index, index + 1)
        keys[index], keys[other] = keys[other], keys[index]
    pairs = len(keys) // 2
    for pair in range(pairs):
        later = min(pair + _AHEAD, pairs - 1)
        one, two, _ = _switched(keys, later, bits(coins, later))
        for key in (one, two, keys[2 * later], keys[2 * later + 1]):
            prefetch(table, _home(table, key))
        coin = bits(coins, pair)
        one, two, allowed = _switched(keys, pair, coin)
        rests = coin >> uint64(60) == 0  # some pairs rest, or the chain could be periodic
        if allowed and not rests and table[_find(table, one)] == table[_find(table, two)] == _FREE:
            for place, key in ((2 * pair, one), (2 * pair + 1, two)):
                _remove(table, keys[place])
                table[_find(table, key)] = keys[place] = key
