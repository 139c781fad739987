"""Neurons are uniform, and synapses follow Eq. 1 at every distance."""

import os
import subprocess
import sys

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats
from scipy.spatial.distance import pdist

import spikeflow as sf
from spikeflow.basics.shapes import Law, expected_size
from spikeflow.network.size import expected_synapses
from spikeflow.network.tree import build_tree
from spikeflow.plain_model import synapse_probability


def norm(points):
    return np.linalg.norm(points, axis=1)


def angle(points):
    return np.arctan2(points[:, 1], points[:, 0]) / (2 * np.pi) + 0.5


# A radius, the length, area or volume, and functions of position that must be uniform on 0 .. 1.
GEOMETRIES = {
    "sphere": (4, 4 * np.pi * 16, lambda p: [angle(p), (p[:, 2] + 1) / 2]),
    "ball": (
        3.5,
        4 / 3 * np.pi * 3.5**3,
        lambda p: [angle(p), norm(p) ** 3, (p[:, 2] / norm(p) + 1) / 2],
    ),
    "cube": (3, 216, lambda p: (p.T + 1) / 2),
    "disc": (8, np.pi * 64, lambda p: [angle(p), norm(p) ** 2]),
    "square": (7, 196, lambda p: (p.T[:2] + 1) / 2),
    "circle": (30, 60 * np.pi, lambda p: [angle(p)]),
}


def assert_eq1(networks, alpha, decay_length=None):
    bins = np.concatenate([[0], np.geomspace(1, 200, 30)])
    found, expected, variance = np.zeros((3, len(bins) - 1))
    for network in networks:
        distance = pdist(network.positions)
        chance = synapse_probability(distance, alpha)
        if decay_length:
            chance = np.minimum(1, np.exp(-(distance - 1) / decay_length))
        upper = sp.triu(network.weights)
        found += np.histogram(
            norm(network.positions[upper.row] - network.positions[upper.col]), bins
        )[0]
        expected += np.histogram(distance, bins, weights=chance)[0]
        variance += np.histogram(distance, bins, weights=chance * (1 - chance))[0]
    assert found[0] == round(expected[0]) > 0
    assert (np.abs(found - expected) <= 4 * np.sqrt(variance) + 1).all()
    assert abs((found - expected).sum()) < 4 * np.sqrt(variance.sum())
    return expected


@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_points_and_synapses_of_each_geometry(geometry):
    radius, room, uniforms = GEOMETRIES[geometry]
    networks = [sf.generate(radius, geometry=geometry, seed=seed) for seed in range(3)]
    points = np.concatenate([network.positions for network in networks]) / radius
    assert abs(len(points) - 30 * room) < 4 * np.sqrt(30 * room)
    assert all(stats.kstest(values, "uniform").pvalue > 1e-3 for values in uniforms(points))
    assert geometry not in ("sphere", "circle") or np.allclose(norm(points), 1)
    assert points[:, 2].any() == (geometry in ("sphere", "ball", "cube"))
    estimate = 3 * expected_size(geometry, radius, Law(-2.5), 10).synapses
    assert 0.9 < estimate / assert_eq1(networks, -2.5).sum() < 2


@pytest.mark.parametrize("alpha", [-3.5, -2, -0.5])
def test_the_far_tail(alpha):
    networks = [sf.generate(20, alpha, density=0.6, seed=seed) for seed in range(8)]
    expected = assert_eq1(networks, alpha)
    assert expected[expected > 0][-1] > 5  # so a cut-off would show


@pytest.mark.parametrize(
    ("geometry", "radius", "decay_length"), [("sphere", 15, 5), ("ball", 4, 0.6), ("circle", 60, 9)]
)
def test_the_exponential_law_and_its_size(geometry, radius, decay_length):
    model = {"law": "exponential", "decay_length": decay_length, "geometry": geometry}
    networks = [sf.generate(radius, **model, neuron_count=1500, seed=seed) for seed in range(4)]
    assert {len(network.positions) for network in networks} == {1500}
    expected = assert_eq1(networks, 0, decay_length)
    assert geometry != "sphere" or expected[expected > 0][-1] > 5  # so a cut-off would show
    estimate = 4 * expected_size(geometry, radius, Law(0, decay_length), 0, 1500).synapses
    assert 0.98 < estimate / expected.sum() < (2 if geometry == "ball" else 1.02)


def test_the_exponential_law_reaches_its_rarest_synapses():
    """Two clumps 13 decay lengths beyond distance 1: a chance of 2e-6 for each pair."""
    line, across = np.repeat([[0], [14]], 700, axis=0), 0
    for seed in range(16):
        upper = sf.wire(line, law="exponential", seed=seed).upper
        across += np.count_nonzero(upper.neighbour[: upper.start[700]] >= 700)
    low, high = stats.poisson(16 * 700**2 * np.exp(-13)).interval(0.99)
    assert 0 < low <= across <= high


def test_the_size_limit_follows_the_law():
    model = {"radius": 100, "law": "exponential"}
    with pytest.raises(ValueError, match=r"decay_length 50 .* about 1.3e\+06 neurons and 9.1e\+10"):
        sf.generate(**model, decay_length=50)
    with pytest.raises(ValueError, match=r"neuron_count 100000 .* 5e\+09 synapses"):
        sf.generate(0.1, neuron_count=100_000)


def test_the_mean_shifts_the_same_weights():
    plain, shifted = (sf.generate(2, weight_mean=mean, weight_sd=2) for mean in (0, -0.3))
    assert shifted.upper_weights - plain.upper_weights == pytest.approx(-0.3, abs=1e-5)
    assert set(sf.generate(1, weight_mean=-1, weight_sd=0).upper_weights) == {-1}


def test_size_estimate_is_the_spheres_closed_form():
    size = expected_size("sphere", 10, Law(-2.5), 10)
    assert 2 * size.synapses / size.neurons == pytest.approx(
        10 * (np.pi + 2 * np.pi * (20**-0.5 - 1) / -0.5)
    )
    size = expected_size("sphere", 10, Law(-2), 10)
    assert 2 * size.synapses / size.neurons == pytest.approx(10 * (np.pi + 2 * np.pi * np.log(20)))


def test_wiring_keeps_the_order_of_the_users_points():
    rng = np.random.default_rng(0)
    points = np.concatenate([rng.normal(0, 0.5, (300, 2)), rng.uniform(-30, 30, (1500, 2))])
    network = sf.wire(points)
    assert (network.positions[:, :2] == points).all()
    assert_eq1([network], -2.5)
    assert sf.wire(np.zeros((100, 3))).weights.nnz == 100 * 99


@pytest.mark.parametrize("weight_sd", [1, 3e-180, 7e180])
def test_weights_are_normal_and_symmetric(weight_sd):
    weights = sf.generate(3, weight_sd=weight_sd).weights
    assert (weights != weights.T).nnz == 0 and not weights.diagonal().any() and weights.data.all()
    assert stats.kstest(sp.triu(weights).data / weight_sd, "norm").pvalue > 1e-3


def test_only_the_seed_matters():
    one, other, reseeded = (
        sf.generate(6, seed=s, threads=t).weights for s, t in ((1, 1), (1, 5), (2, 1))
    )
    assert all(
        (getattr(one, part) == getattr(other, part)).all() for part in ("indptr", "indices", "data")
    )
    assert one.nnz != reseeded.nnz


def test_odd_points():
    assert sf.generate(0).weights.shape == sf.generate(5, density=0).weights.shape == (0, 0)
    for complete in (sf.generate(3, alpha=1).weights, sf.generate(0.4, density=100).weights):
        assert complete.nnz == complete.shape[0] * (complete.shape[0] - 1) > 0
    apart = sf.generate(1000, alpha=-1e6, density=1e-5).weights
    assert apart.shape[0] > 50 and apart.nnz == 0
    with pytest.raises(ValueError, match=r"1.1e\+09 neurons"):
        sf.generate(3000)


@pytest.mark.parametrize("alpha", [0, -1, -2.5, -50])
def test_synapses_are_estimated_for_points_that_clump(alpha):
    rng = np.random.default_rng(0)
    points = np.concatenate([rng.normal(0, 1, (1000, 3)), rng.uniform(-30, 30, (2000, 3))])
    expected = (np.maximum(pdist(points), 1) ** alpha).sum()
    assert expected_synapses(build_tree(points, 1), Law(float(alpha))) == pytest.approx(
        expected, rel=0.15
    )


CLUMPS = """
import resource
import numpy as np
import spikeflow as sf
from spikeflow.basics.errors import InputError

resource.setrlimit(resource.RLIMIT_AS, (4 * 10**9, 4 * 10**9))
rng = np.random.default_rng(0)
clump, spread = rng.random((100_000, 3)) / 2, rng.random((200_000, 3)) * 1e4
for make in (
    lambda: sf.wire(clump, threads=1),
    lambda: sf.wire(np.concatenate([spread, clump[:60_000]]), threads=1),
    lambda: sf.wire(spread, 0, threads=1),
    lambda: sf.wire(clump[:30_000], threads=1),
    lambda: sf.generate(0.4, density=20_000, threads=1),
):
    try:
        make()
    except InputError as error:
        print(error)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the cap is not enforced")
def test_too_many_synapses_are_refused_before_memory_runs_out():
    done = subprocess.run(
        [sys.executable, "-c", CLUMPS],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
        capture_output=True,
        text=True,
    )
    refusals = done.stdout.splitlines()
    assert len(refusals) == 5, done.stderr
    assert "100,000 neurons would have about 5e+09 synapses" in refusals[0]
    assert all("the limit is 1,000,000,000" in line for line in refusals[:3])
    assert all("GB of memory" in line for line in refusals[3:])
