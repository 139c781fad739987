"""The model written the plain way. It shares no code with spikeflow."""

import itertools
import math

import numba
import numpy as np


def energy(weights, charge):
    """Eq. 2, on a dense matrix."""
    charge = np.asarray(charge, float)
    return (weights * np.abs(charge[:, None] - charge)).sum() / 2


def transition_matrix(weights, total, beta):
    """Every state with this total charge, one iteration's probabilities, and its chance to move."""
    neurons = len(weights)
    states = [s for s in itertools.product(range(total + 1), repeat=neurons) if sum(s) == total]
    matrix = np.zeros((len(states), len(states)))
    for index, state in enumerate(states):
        pairs = [(u, v) for u, v in zip(*np.nonzero(weights), strict=True) if state[u]]
        for u, v in pairs:
            after = list(state)
            after[u] -= 1
            after[v] += 1
            change = energy(weights, after) - energy(weights, state)
            accepted = 1 if change <= 0 else math.exp(-beta * change)
            matrix[index, states.index(tuple(after))] += accepted / len(pairs)
    moves = matrix.sum(axis=1)
    return states, matrix + np.diag(1 - moves), moves


@numba.njit
def metropolis(weights, sources, targets, charge, beta, iterations, rng):
    """Change `charge` in place, and return the dense matrix of units sent."""
    flow = np.zeros(weights.shape, np.int64)
    done = 0
    while done < iterations:
        pair = int(rng.random() * len(sources))
        u, v = sources[pair], targets[pair]
        if charge[u] == 0:
            continue
        done += 1
        change = 0.0
        for neuron, step in ((u, -1), (v, 1)):
            for x in range(len(charge)):
                gap = charge[neuron] - charge[x]
                change += weights[neuron, x] * (abs(gap + step) - abs(gap))
            charge[neuron] += step
        if change <= 0 or rng.random() < math.exp(-beta * change):
            flow[u, v] += 1
        else:
            charge[u] += 1
            charge[v] -= 1
    return flow


def energy_changes(weights, charge):
    """[u, v] -> the change in Eq. 2 if u sends to v, or inf if that is not a move."""
    changes, before = np.full(weights.shape, np.inf), energy(weights, charge)
    for u, v in zip(*np.nonzero(weights), strict=True):
        if charge[u]:
            after = charge.copy()
            after[u] -= 1
            after[v] += 1
            changes[u, v] = energy(weights, after) - before
    return changes


def chance_of_a_move(weights, charge, beta):
    """That one iteration is accepted."""
    changes = energy_changes(weights, charge)
    moves = changes[np.isfinite(changes)]
    return sum(1 if change <= 0 else math.exp(-beta * change) for change in moves) / max(
        len(moves), 1
    )


def is_frozen(weights, charge, beta):
    return (
        energy_changes(weights, charge).min() >= 0
        and chance_of_a_move(weights, charge, beta) < 0.01
    )
