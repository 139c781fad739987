"""The plain algorithms, compiled by numba, that the speed ratios are measured against."""

import math

import numba
import numpy as np
import scipy.sparse as sp
from numba import uint64


@numba.njit(fastmath={"reassoc"})
def _rise(
    start: np.ndarray,
    neighbour: np.ndarray,
    weight: np.ndarray,
    charge: np.ndarray,
    u: int,
    level: int,
) -> float:
    """The change in energy as u goes from `level` to `level` + 1."""
    total = 0.0
    for k in range(uint64(start[u]), uint64(start[u + 1])):
        total += weight[k] * (2 * (charge[neighbour[k]] <= level) - 1)
    return total


@numba.njit
def _metropolis(
    start: np.ndarray,
    neighbour: np.ndarray,
    weight: np.ndarray,
    charge: np.ndarray,
    beta: float,
    iterations: int,
    rng: np.random.Generator,
) -> np.ndarray:
    flow, longest = np.zeros(len(weight), np.int64), np.diff(start).max()
    while iterations:
        u = int(rng.random() * len(charge))
        if charge[u] == 0:
            continue
        entry = start[u] + int(rng.random() * longest)
        if entry >= start[u + 1]:
            continue
        iterations -= 1
        v = neighbour[entry]
        charge[u] -= 1
        change = _rise(start, neighbour, weight, charge, v, charge[v])
        change -= _rise(start, neighbour, weight, charge, u, charge[u])
        if change <= 0 or rng.random() < math.exp(-beta * change):
            charge[v] += 1
            flow[entry] += 1
        else:
            charge[u] += 1
    return flow


def metropolis(weights: sp.csr_array, iterations: int, beta: float = 100, charge: int = 500) -> int:
    """Sum both neighbourhoods at every iteration. Returns the number of transfers."""
    charges, rng = np.full(weights.shape[0], charge, np.int32), np.random.default_rng(1)
    rows = weights.indptr, weights.indices.view(np.uint32), weights.data
    return int(_metropolis(*rows, charges, float(beta), iterations, rng).sum())


@numba.njit
def _try_every_pair(
    x: np.ndarray, y: np.ndarray, z: np.ndarray, alpha: float, rng: np.random.Generator
) -> np.ndarray:
    pairs = []
    for u in range(len(x)):
        for v in range(u + 1, len(x)):
            squared = (x[u] - x[v]) ** 2 + (y[u] - y[v]) ** 2 + (z[u] - z[v]) ** 2
            if rng.random() < squared ** (alpha / 2):
                pairs.append((u, v))
    return np.array(pairs)


def all_pairs_network(positions: np.ndarray, alpha: float = -2.5) -> sp.csr_array:
    """Apply Eq. 1 to every pair."""
    rng = np.random.default_rng(1)
    pairs = _try_every_pair(*positions.T.copy(), alpha, rng)
    upper = sp.csr_array((rng.normal(size=len(pairs)), pairs.T), (len(positions),) * 2)
    return upper + upper.T
