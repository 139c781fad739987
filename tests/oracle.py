"""What follows from spikeflow/plain_model.py, which shares no code with the engine."""

import itertools

import numba
import numpy as np

from spikeflow.plain_model import acceptance, after_transfer, energy


def energy_changes(weights, charge):
    """For each pair (u, v) that an iteration can draw, the change in Eq. 2 if u sends to v."""
    before = energy(weights, charge)
    return {
        (u, v): energy(weights, after_transfer(charge, u, v)) - before
        for u, v in zip(*np.nonzero(weights), strict=True)
        if charge[u]
    }


def transition_matrix(weights, total, beta):
    """Every state with this total charge, one iteration's probabilities, and its chance to move."""
    neurons = len(weights)
    states = [s for s in itertools.product(range(total + 1), repeat=neurons) if sum(s) == total]
    matrix = np.zeros((len(states), len(states)))
    for index, charge in enumerate(np.array(states)):
        changes = energy_changes(weights, charge)
        for (u, v), change in changes.items():
            after = states.index(tuple(after_transfer(charge, u, v)))
            matrix[index, after] += acceptance(change, beta) / len(changes)
    moves = matrix.sum(axis=1)
    return states, matrix + np.diag(1 - moves), moves


def chance_of_a_move(weights, charge, beta):
    """That one iteration is accepted."""
    changes = energy_changes(weights, charge).values()
    return sum(acceptance(change, beta) for change in changes) / max(len(changes), 1)


def is_frozen(weights, charge, beta):
    downhill = any(change < 0 for change in energy_changes(weights, charge).values())
    return not downhill and chance_of_a_move(weights, charge, beta) < 0.01


_acceptance = numba.njit(acceptance)


@numba.njit
def compiled_simulate(weights, charge, beta, iterations, rng):
    """The plain model's `simulate`, fast enough for ensembles of long runs: it adds up only the
    terms of Eq. 2 that change. A test checks that the two take the same steps."""
    flow, (sources, targets) = np.zeros(weights.shape, np.int64), np.nonzero(weights)
    charge, done = charge.copy(), 0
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
        if rng.random() < _acceptance(change, beta):
            flow[u, v] += 1
        else:
            charge[u] += 1
            charge[v] -= 1
    return charge, flow
