"""Find the ticks that could be accepted, a block at a time and without a branch on each.

Two blocks are sifted ahead of the chain. Whatever then improves a tick's prospects marks it.
"""

from typing import Any

import numpy as np
from numba import int64, uint64

from spikeflow.dynamics.state import BLOCK, DOWN, QUEUE, SIFTED, SLOT, UP, State
from spikeflow.kernel.instructions import prefetch
from spikeflow.kernel.jit import step
from spikeflow.kernel.random import below
from spikeflow.kernel.vectors import matches

# A transfer changes a gap between charges by at most 2, so a wider one cannot swap in time.
_SWAP_RANGE = 2 * SIFTED


@step
def pair_of(state: State, tick: int) -> Any:
    """The pair that a queued tick falls on."""
    return state.pair[state.queue[uint64(tick) % uint64(QUEUE)]]


@step
def sieve_of(state: State, tick: int) -> Any:
    """The record of a sifted tick's block."""
    return state.sieve[uint64(tick) % uint64(SIFTED) // uint64(BLOCK)]


@step
def mark(state: State, tag: int, number: int) -> None:
    """Mark the sifted ticks with this source (DOWN), target (UP) or SLOT. Tags keep only 16 bits,
    so a few others may be marked too."""
    for first in range(0, SIFTED, BLOCK):
        sieve = sieve_of(state, first)
        sieve.marked |= matches(sieve.tag[uint64(tag)], np.uint16(number))


@step
def sift_ahead(state: State) -> None:
    """Establish invariant 6 for the next tick's block, and the one after it."""
    clock = state.clock[0]
    block = clock.ticks - clock.ticks % BLOCK
    if not clock.sifted:
        _queue_block(state, block)
    for first in range(max(clock.sifted, block), block + SIFTED, BLOCK):
        _queue_block(state, first + BLOCK)
        _read_block(state, uint64(first))
        _judge_block(sieve_of(state, first), state.allowance[uint64(first) :])
        _warm_block(state, uint64(first + BLOCK))
    clock.sifted = block + SIFTED


@step
def _queue_block(state: State, first: int) -> None:
    """Draw ticks uniformly among the candidates.

    A tick falls on a slot of the extras as often as their number says, and otherwise on the pair
    that the plan drew for it.
    """
    clock, queue = state.clock[0], state.queue[uint64(first) % uint64(QUEUE) :]
    key, slots, listed = clock.slot_key, clock.opened, clock.planned + clock.opened
    for i in range(BLOCK):
        drawn = int64(below(key, first + i, listed))
        queue[i] = drawn if drawn < slots else len(state.next_in_chain) + first + i


@step
def _read_block(state: State, first: int) -> None:
    sieve, queue = sieve_of(state, first), state.queue[first % uint64(QUEUE) :]
    following = state.queue[(first + uint64(BLOCK)) % uint64(QUEUE) :]
    for i in range(BLOCK):
        prefetch(state.pair, following[i])
        pair = state.pair[queue[i]]
        u, v, sieve.weight[i] = pair.source, pair.target, pair.weight
        sieve.tag[DOWN, i], sieve.tag[UP, i] = u, v
        sieve.source_charge[i], sieve.target_charge[i] = state.charge[u], state.charge[v]
        sieve.fields[i], sieve.spare[i] = state.field[DOWN, u] + state.field[UP, v], state.spare[v]
    for i in range(BLOCK):
        sieve.tag[SLOT, i] = queue[i]


@step
def _judge_block(sieve: Any, allowance: np.ndarray) -> None:
    """`spare` and swaps change without a call to `mark`, so marks assume the best of both."""
    marked, likely = uint64(0), uint64(0)
    for i in range(BLOCK):
        gap, swap = sieve.source_charge[i] - sieve.target_charge[i], 2 * sieve.weight[i]
        least = sieve.fields[i] + (abs(gap) <= _SWAP_RANGE) * min(swap, 0)
        now = sieve.fields[i] + (sieve.target_charge[i] == 0) * sieve.spare[i] + (gap == 1) * swap
        marked |= uint64(least <= allowance[i]) << uint64(i)
        likely |= uint64(now <= allowance[i]) << uint64(i)
    sieve.marked, sieve.likely = marked, likely


@step
def _warm_block(state: State, first: int) -> None:
    """Start loading what it takes to sift and count a queued block."""
    for i in range(0, BLOCK, 16):
        prefetch(state.wait, first + uint64(i))
        prefetch(state.allowance, first + uint64(BLOCK + i))
    if state.clock[0].beyond_cache:
        for tick in range(first, first + uint64(BLOCK)):
            pair = pair_of(state, tick)
            prefetch(state.charge, pair.source)
            prefetch(state.field[DOWN], pair.source)
            prefetch(state.charge, pair.target)
            prefetch(state.field[UP], pair.target)
            prefetch(state.spare, pair.target)
