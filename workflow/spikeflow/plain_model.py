"""The model of Piersa (2011), section 2, written to be read. It suits a few dozen neurons.

The tests hold the fast code to it, and it shares no code with that. `weights` is a dense symmetric
matrix, with 0 where there is no synapse, and `charge` holds each neuron's σ.
"""

import numpy as np
from numpy.random import Generator


def place_neurons(radius: float, density: float, rng: Generator) -> np.ndarray:
    """N ~ Poisson(ρ · 4πR²) points, uniform on the sphere."""
    points = rng.normal(size=(rng.poisson(density * 4 * np.pi * radius**2), 3))
    return radius * points / np.linalg.norm(points, axis=1, keepdims=True)


def synapse_probability(distance: np.ndarray, alpha: float) -> np.ndarray:
    """Eq. 1: P({u, v} ∈ E) = d(u, v)^α if d(u, v) ≥ 1, and 1 otherwise."""
    return np.where(distance >= 1, distance**alpha, 1)


def wire(positions: np.ndarray, alpha: float, weight_sd: float, rng: Generator) -> np.ndarray:
    """Join each pair independently, and give each synapse a weight from N(0, s²)."""
    u, v = np.triu_indices(len(positions), 1)
    distance = np.linalg.norm(positions[u] - positions[v], axis=1)
    joined = rng.random(len(u)) < synapse_probability(distance, alpha)
    weights = np.zeros((len(positions), len(positions)))
    weights[u, v] = weights[v, u] = joined * rng.normal(0, weight_sd, len(u))
    return weights


def energy(weights: np.ndarray, charge: np.ndarray) -> float:
    """Eq. 2: E(σ) = Σ w_uv |σ_v − σ_u| over the synapses. The matrix holds each twice."""
    return (weights * np.abs(charge - charge[:, None])).sum() / 2


def acceptance(energy_change: float, beta: float) -> float:
    """Metropolis' rule: P(u → v) = exp(−β ΔE) if the energy rises, and 1 otherwise."""
    return np.exp(-beta * energy_change) if energy_change > 0 else 1.0


def after_transfer(charge: np.ndarray, u: int, v: int) -> np.ndarray:
    """σ_u := σ_u − 1 and σ_v := σ_v + 1."""
    after = charge.copy()
    after[u] -= 1
    after[v] += 1
    return after


def simulate(
    weights: np.ndarray, charge: np.ndarray, beta: float, iterations: int, rng: Generator
) -> tuple[np.ndarray, np.ndarray]:
    """The final charges, and the units sent from each row to each column."""
    flow, (sources, targets) = np.zeros(weights.shape, int), np.nonzero(weights)
    while iterations and charge[sources].any():
        pair = int(rng.random() * len(sources))
        u, v = sources[pair], targets[pair]
        if charge[u] == 0:  # an iteration takes a pair with σ_u ≥ 1, so draw again
            continue
        iterations -= 1
        after = after_transfer(charge, u, v)
        if rng.random() < acceptance(energy(weights, after) - energy(weights, charge), beta):
            charge = after
            flow[u, v] += 1
    return charge, flow


def flow_graph(weights: np.ndarray, flow: np.ndarray, threshold: float) -> np.ndarray:
    """The spike-flow graph: the synapses that carried at least θ units, both directions added."""
    return (weights != 0) & (flow + flow.T >= threshold)
