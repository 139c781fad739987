"""`simulate`, as users call it."""

import os
import signal
import threading

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats
from scipy.optimize import brentq

import oracle
import spikeflow as sf
from conftest import random_weights
from spikeflow import plain_model
from spikeflow.dynamics.frozen import is_frozen

WEIGHTS = random_weights(30, 0.4, 3)


def same(one, other):
    return (one.flow != other.flow).nnz == 0 and one.snapshots[-1] == other.snapshots[-1]


@pytest.mark.parametrize("scale", [1, 1e-150, 1e150, np.pi])  # π needs 64-bit weights
def test_a_frozen_run_keeps_the_books(scale):
    start, weights = np.arange(30) * 3, WEIGHTS * scale
    run = sf.simulate(weights, beta=100 / scale, charge=start)
    assert run.stop_reason == "frozen"
    assert (run.flow.sum(axis=0) - run.flow.sum(axis=1) == run.charge - start).all()
    assert run.charge.min() >= 0 and run.transfers == run.flow.sum() > 0
    assert run.energy == pytest.approx(plain_model.energy(weights, run.charge), rel=1e-12, abs=0)
    assert oracle.is_frozen(WEIGHTS, run.charge, 100) and is_frozen(
        weights, run.charge, 100 / scale
    )


def test_whole_runs_are_distributed_as_the_plain_models():
    """From the neurons' places to the spike-flow graph. It is warm, so that β matters."""
    radius, density, alpha, beta, start, iterations, threshold = 1.2, 1.5, -2.5, 0.5, 2, 150, 2
    rng = np.random.default_rng(1)

    def ours(seed):
        weights = sf.generate(radius, alpha, density=density, seed=seed, threads=1).weights
        run = sf.simulate(
            weights, beta=beta, charge=start, iterations=iterations, seed=seed, threads=1
        )
        edges = sf.flow_graph(run, threshold).nnz
        return weights.toarray(), run.charge, run.transfers, run.energy, edges

    def plain(_):
        weights = plain_model.wire(plain_model.place_neurons(radius, density, rng), alpha, 1, rng)
        charge = np.full(len(weights), start)
        charge, flow = plain_model.simulate(weights, charge, beta, iterations, rng)
        edges = plain_model.flow_graph(weights, flow, threshold).sum()
        return weights, charge, flow.sum(), plain_model.energy(weights, charge), edges

    def measures(weights, charge, *totals):
        return len(charge), np.mean(weights != 0), weights.std(), np.mean(charge > 0), *totals

    samples = ([measures(*run(seed)) for seed in range(150)] for run in (ours, plain))
    assert stats.ks_2samp(*samples).pvalue.min() > 1e-3


def test_dynamics_agrees_with_the_reference_ensemble():
    """The plain loop's mean and sd over 12 networks, at 1, 8 and 64 iterations per unit."""
    mean = [
        [0.4503, 0.9836, -4.41, 0.9751],
        [1.934, 0.268, -13.9, 0.9980],
        [4.22, 0.0416, -24.6, 0.9982],
    ]
    sd = [[0.0023, 0.0021, 0.07, 0.0021], [0.009, 0.009, 0.3, 0.0003], [0.05, 0.0020, 0.8, 0.0002]]
    ours = []
    for seed in range(3):
        weights = sf.generate(5, seed=seed).weights
        neurons, total = weights.shape[0], 500 * weights.shape[0]
        run = sf.simulate(weights, iterations=64 * total, snapshots=[total, 8 * total], seed=seed)
        unused = [
            sp.csr_array((run.first_used > i, weights.indices, weights.indptr)) for i in range(3)
        ]
        used = [1 - each.multiply(each.T).sum() / weights.nnz for each in unused]
        shots = run.snapshots
        ours.append(
            np.column_stack(
                [
                    shots["transfers"] / total,
                    shots["charged"] / neurons,
                    shots["energy"] / total,
                    used,
                ]
            )
        )
    assert (np.abs(np.mean(ours, axis=0) - mean) < 4 * np.sqrt(1 / 3 + 1 / 12) * np.array(sd)).all()


def test_a_snapshot_is_the_shorter_run_and_changes_nothing():
    run = sf.simulate(WEIGHTS, snapshots=[0, 700, 10**15])
    short = sf.simulate(WEIGHTS, iterations=700)
    assert same(run, sf.simulate(WEIGHTS))
    assert run.snapshots["iterations"].tolist() == [0, 700, run.iterations]
    assert run.snapshots[1] == short.snapshots[-1] and short.stop_reason == "iterations"
    assert ((run.first_used <= 1) == (short.flow.data > 0)).all()


def test_counters_go_past_32_bits():
    run = sf.simulate(WEIGHTS, beta="inf", charge=4, iterations="1e15")
    assert run.iterations == 10**15 and run.transfers < 10**4
    rich = sf.simulate(WEIGHTS, charge=10**11, iterations=5000)
    assert rich.charge.sum() == 30 * 10**11 and rich.transfers > 1000


def test_every_move_is_accepted_when_nothing_opposes_it():
    assert sf.simulate(WEIGHTS, beta=0, charge=2, iterations=5000).transfers == 5000
    flat = sf.generate(1, weight_sd=0).weights
    assert sf.simulate(flat, beta="inf", charge=2, iterations=5000).transfers == 5000
    run = sf.simulate(flat, charge=1)
    assert run.stop_reason == "limit" and run.transfers == run.iterations == 2000 * flat.shape[0]


def test_a_hot_run_stops_at_the_limit():
    run = sf.simulate(WEIGHTS, beta=0, charge=2)
    assert (run.stop_reason, run.iterations) == ("limit", 2000 * 60)


def ring(neurons, weight):
    return weight * (np.roll(np.eye(neurons), 1, 0) + np.roll(np.eye(neurons), -1, 0))


def test_a_ground_state_is_frozen_only_if_it_is_cold():
    positive = np.abs(WEIGHTS)
    hot, cold = (sf.simulate(positive, beta=beta, charge=2) for beta in (0, 100))
    assert (hot.stop_reason, hot.transfers) == ("limit", 2000 * 60)
    assert (cold.stop_reason, cold.iterations) == ("frozen", 0)


def test_the_limit_is_not_called_frozen_just_for_ending_in_a_ground_state():
    runs = [sf.simulate(ring(3, 1), beta=0, charge=1, seed=seed) for seed in range(30)]
    assert any((run.charge == 1).all() for run in runs)
    assert {(run.stop_reason, run.iterations) for run in runs} == {("limit", 6000)}


def test_a_plateau_is_crossed_whatever_the_threads_and_checkpoints(tmp_path):
    weights, start = ring(40, 1), np.repeat([30, 10], 20)
    assert min(oracle.energy_changes(weights, start).values()) == 0

    def run(**options):
        return sf.simulate(weights, charge=start, **options)

    first = run(threads=1)
    assert first.energy < plain_model.energy(weights, start)
    assert first.stop_reason == "limit" and not oracle.is_frozen(weights, first.charge, 100)
    assert same(first, run(threads=2, snapshots="log"))
    for _ in ("saving", "resuming"):
        assert same(first, run(checkpoint=sf.Checkpoint(tmp_path / "state.npz", 0)))


@pytest.mark.parametrize("weights", [WEIGHTS, np.abs(WEIGHTS), np.sign(WEIGHTS)])
def test_frozen_takes_both_conditions(weights):
    verdicts = []
    for iterations in (0, 300, "frozen"):
        charge = sf.simulate(weights, charge=3, iterations=iterations).charge
        for beta in (0, 0.1, 0.3, 1, 3, np.inf):
            verdicts.append(is_frozen(weights, charge, beta))
            assert verdicts[-1] == oracle.is_frozen(weights, charge, beta)
    assert any(verdicts) and not all(verdicts)


def test_frozen_means_below_one_percent():
    charge = sf.simulate(WEIGHTS, charge=3).charge
    edge = brentq(lambda beta: oracle.chance_of_a_move(WEIGHTS, charge, beta) - 0.01, 0, 100)
    assert is_frozen(WEIGHTS, charge, edge * 1.0001) and not is_frozen(
        WEIGHTS, charge, edge * 0.9999
    )
    # Of the moves of a hub's only unit, one is free and the rest are uphill.
    for leaves, frozen in ((100, False), (101, True)):
        star = np.zeros((leaves + 2, leaves + 2))
        star[0, 1:-1], star[1, -1] = -1, 1 - leaves
        star, charge = star + star.T, np.eye(leaves + 2, dtype=int)[0]
        assert oracle.chance_of_a_move(star, charge, np.inf) == 1 / leaves
        assert is_frozen(star, charge, np.inf) == frozen


@pytest.mark.parametrize(
    ("weights", "charge"), [(np.zeros((0, 0)), 5), (np.zeros((4, 4)), 5), (WEIGHTS, 0)]
)
@pytest.mark.parametrize("iterations", ["frozen", 100])
def test_nothing_to_move(weights, charge, iterations):
    run = sf.simulate(weights, charge=charge, iterations=iterations)
    assert (run.iterations, run.transfers, run.energy, run.stop_reason) == (0, 0, 0, "frozen")
    assert is_frozen(weights, run.charge, 0)
    assert (run.charge == charge).all() and sf.flow_graph(run).nnz == 0


def test_initial_charge_is_a_folded_normal():
    charge = sf.simulate(sp.csr_array((40_000, 40_000)), charge=0, charge_sd=50).charge
    assert charge.min() == 0 and charge.mean() == pytest.approx(50 * np.sqrt(2 / np.pi), rel=0.02)


@pytest.mark.parametrize(
    ("weights", "options", "message"),
    [
        (np.ones((2, 3)), {}, "square"),
        ([[0, 1], [2, 0]], {}, r"symmetric, but entry \(0, 1\) is 1"),
        ([[0, 1], [0, 0]], {}, "symmetric"),
        ([[0, 1], [1 + 1e-7, 0]], {}, "symmetric"),
        ([[0, 10**12], [10**12 + 1, 0]], {}, "symmetric"),
        ([[0, 1e12, 0], [1e12, 0, 1], [0, 2, 0]], {}, r"entry \(1, 2\) is 1.0 and"),
        (sp.csr_array(([0.0], [1], [0, 1, 1]), (2, 2)), {}, "zero is stored on one side"),
        ([[0, np.nan], [np.nan, 0]], {}, "finite"),
        ([[0, 1j], [1j, 0]], {}, "real"),
        (sp.csr_array(([1.0], [7], [0, 1, 1]), (2, 2)), {}, "out of range"),
        (WEIGHTS, {"charge": -1}, "charge: -1"),
        (WEIGHTS, {"charge": [1.5] * 30}, "charge: 1.5"),
        (WEIGHTS, {"charge": [1, 2]}, "one value per neuron"),
        (WEIGHTS, {"beta": np.nan}, "beta: nan"),
        (WEIGHTS, {"iterations": "forever"}, "iterations"),
        (WEIGHTS, {"snapshots": "all"}, "snapshots"),
        (WEIGHTS, {"threads": 0}, "threads"),
    ],
)
def test_bad_arguments_are_named(weights, options, message):
    with pytest.raises(ValueError, match=message):
        sf.simulate(weights, **options)


def test_any_form_of_a_matrix_gives_the_same_run_and_is_left_alone():
    shuffled = sp.csr_array(WEIGHTS + np.eye(30))[:, ::-1][:, ::-1]
    for u in range(30):
        row = slice(*shuffled.indptr[u : u + 2])
        shuffled.indices[row], shuffled.data[row] = (
            shuffled.indices[row][::-1].copy(),
            shuffled.data[row][::-1].copy(),
        )
    before = shuffled.indices.copy()
    for form in (shuffled, sp.coo_matrix(WEIGHTS), sp.csc_array(WEIGHTS, dtype=np.float32)):
        assert same(sf.simulate(form, charge=9), sf.simulate(WEIGHTS, charge=9))
    assert (shuffled.indices == before).all()


@pytest.mark.parametrize("threshold", [0, 1, 2.5, 40, 1e9])
def test_flow_graph_keeps_the_synapses_at_the_threshold(threshold):
    run = sf.simulate(WEIGHTS, charge=30)
    sent = run.flow.toarray()
    for directed, flow in ((False, sent + sent.T), (True, sent)):
        graph = sf.flow_graph(run, threshold, directed=directed).toarray()
        kept = (WEIGHTS != 0) & (flow >= threshold)
        assert directed or (kept == plain_model.flow_graph(WEIGHTS, sent, threshold)).all()
        assert (graph == (kept * flow if threshold else kept)).all()
    run.flow.eliminate_zeros()
    assert (sf.flow_graph(run).toarray() == sent + sent.T).all()


def test_a_checkpoint_is_used_only_if_whole_and_of_this_run(tmp_path, caplog):
    caplog.set_level("INFO", "spikeflow")
    path = tmp_path / "state.npz"

    def run(**options):
        caplog.clear()
        return sf.simulate(WEIGHTS, snapshots="log", checkpoint=sf.Checkpoint(path, 0), **options)

    first = run()
    saved = path.read_bytes()
    resumed = run()
    assert same(resumed, first) and "going on from" in caplog.text
    assert (resumed.snapshots == first.snapshots).all() and (
        resumed.first_used == first.first_used
    ).all()
    middle = len(saved) // 2
    for damaged in (
        b"",
        saved[:middle],
        saved[:middle] + bytes([saved[middle] ^ 1]) + saved[middle + 1 :],
    ):
        path.write_bytes(damaged)
        assert same(run(), first) and "damaged" in caplog.text
    for other in ({"seed": 2}, {"beta": 50}, {"charge": 499}):
        path.write_bytes(saved)
        assert same(run(**other), sf.simulate(WEIGHTS, **other)) and "another run" in caplog.text


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_ends_an_endless_run(threads):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell ignores it
    sf.simulate(WEIGHTS, iterations=1)
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        sf.simulate(WEIGHTS, beta=0, iterations=10**15, threads=threads)
