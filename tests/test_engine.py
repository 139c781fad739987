"""The engine samples the exact chain, on its usual paths and on every fallback."""

from collections import Counter

import numpy as np
import pytest
import scipy.sparse as sp
from scipy import stats

import oracle
from conftest import random_weights
from spikeflow import plain_model
from spikeflow.dynamics.engine import Engine
from spikeflow.dynamics.fixed_point import to_fixed_point
from spikeflow.dynamics.schedule import Tuning
from spikeflow.dynamics.state import BLOCK, QUEUE, REVERSED, SIFTED
from spikeflow.dynamics.tally import Tally
from spikeflow.kernel.threads import Team

# With no margins, nearly every change of a field needs a repair, and most pairs are skipped.
TIGHT = Tuning(
    margin=0,
    least_margin=0,
    sink=0,
    blind_epochs=0,
    least_ticks=1,
    ticks_per_neuron=1,
    ticks_per_entry=0,
    extras_per_entry=2,
)
# Here the near lists and the table of extras overflow as well.
CRAMPED = TIGHT._replace(near_groups=1, extras_per_entry=0.15, ticks_per_neuron=0.7)
TUNINGS = {"usual": Tuning(), "tight": TIGHT, "cramped": CRAMPED}
TINY = np.array(
    [
        [0, 1.25, -0.5, 0, 0.75],
        [1.25, 0, -1, 0.25, 0],
        [-0.5, -1, 0, 1.5, 0],
        [0, 0.25, 1.5, 0, -0.125],
        [0.75, 0, 0, -0.125, 0],
    ]
)


def fixed(weights):
    return to_fixed_point(sp.csr_array(weights), 10**6)


def run_to(engine, iterations):
    while engine.advance(iterations) and not engine.is_stuck():
        pass


@pytest.mark.parametrize("tuning", TUNINGS)
@pytest.mark.parametrize("beta", [0.7, 100])
def test_states_follow_the_transition_matrix(tuning, beta):
    start, stops, samples = np.array([2, 1, 0, 2, 1]), (1, 4, 11, 30), 2000
    states, matrix, moves = oracle.transition_matrix(TINY, start.sum(), beta)
    seen, transfers, weights = {stop: Counter() for stop in stops}, [], fixed(TINY)
    with Team(1) as team:
        for seed in range(samples):
            engine = Engine(weights, start, beta, seed, team, tuning=TUNINGS[tuning])
            for stop in stops:
                run_to(engine, stop)
                seen[stop][tuple(engine.charge)] += 1
            transfers.append(engine.transfers)

    law, expected_transfers = np.eye(len(states))[states.index(tuple(start))], 0
    for iteration in range(1, stops[-1] + 1):
        expected_transfers += law @ moves
        law = law @ matrix
        if iteration in stops:
            counts = np.array([seen[iteration][state] for state in states])
            assert not counts[law < 1e-9].any()
            common = law * samples >= 5
            observed = [*counts[common], counts[~common].sum() + 5]  # the rest, pooled and padded
            expected = [*law[common] * samples, law[~common].sum() * samples + 5]
            assert stats.chisquare(observed, expected).pvalue > 1e-4
    assert stats.ttest_1samp(transfers, expected_transfers).pvalue > 1e-4


@pytest.mark.parametrize("beta", [100, 2])
def test_the_compiled_loop_takes_the_steps_of_the_plain_model(beta):
    weights, start = random_weights(40, 0.4, 1), np.full(40, 5)
    (charge, flow), (same_charge, same_flow) = (
        simulate(weights, start, beta, 2000, np.random.default_rng(1))
        for simulate in (plain_model.simulate, oracle.compiled_simulate)
    )
    assert flow.sum() > 100 and not charge.all()
    assert (charge == same_charge).all() and (flow == same_flow).all()


@pytest.mark.parametrize(
    ("tuning", "beta"), [("usual", 100), ("tight", 100), ("tight", 2), ("cramped", 100)]
)
def test_ensemble_matches_the_plain_loop(tuning, beta):
    weights, stops, samples = random_weights(40, 0.4, 1), (300, 3000, 20_000), 150
    ours, plain, rng = [], [], np.random.default_rng(1)
    with Team(1) as team:
        for seed in range(samples):
            engine = Engine(
                fixed(weights), np.full(40, 25), beta, seed, team, tuning=TUNINGS[tuning]
            )
            charge, flow = np.full(40, 25), 0
            ours.append([])
            plain.append([])
            for done, stop in zip((0, *stops), stops, strict=False):
                run_to(engine, stop)
                charge, more = oracle.compiled_simulate(weights, charge, beta, stop - done, rng)
                flow = flow + more
                for rows, held, sent in (
                    (ours, engine.charge, engine.sent.flow()),
                    (plain, charge, flow),
                ):
                    rows[-1] += [
                        sent.sum(),
                        np.count_nonzero(sent),
                        plain_model.energy(weights, held),
                        np.count_nonzero(held),
                    ]
    error = np.hypot(stats.sem(ours), stats.sem(plain))
    assert (np.abs(np.mean(ours, axis=0) - np.mean(plain, axis=0)) <= 4 * error).all()


def check_invariants(engine, weights):
    """The six of dynamics/state.py, from their definitions."""
    order = np.argsort(engine.fixed.number)
    state, clock, never = engine.state, engine.state.clock[0], engine.fixed.never
    weights, charge = weights[order][:, order] / engine.fixed.unit, engine.charge[order].astype(int)
    joined = weights != 0
    gap = charge[:, None] - charge
    value, floor = (array[:, :-1].T.astype(int) for array in (state.field, state.floor))
    assert (value[:, 0] == floor[:, 0])[charge == 0].all()
    value[:, 0] += state.spare * (charge == 0)
    assert (value[:, 0] == (weights * (abs(gap + 1) - abs(gap))).sum(axis=1)).all()
    assert (
        value[:, 1] == np.where(charge, (weights * (abs(gap - 1) - abs(gap))).sum(axis=1), never)
    ).all()

    assert (value >= floor).all()

    low, high = state.window["low"], state.window["high"]
    assert ((low <= charge) & (charge <= high))[charge > 0].all()
    overlap = joined & (low[:, None] <= high) & (low <= high[:, None])
    assert (state.window["near"] == overlap.sum(axis=1)).all()
    for u in np.flatnonzero(state.window["near"] <= state.near["weight"][0].size):
        listed = state.near["neighbour"][u].ravel()[: state.window["near"][u]]
        assert sorted(listed) == list(np.flatnonzero(overlap[u]))
        assert (state.near["weight"][u].ravel()[: len(listed)] == weights[u, listed]).all()

    def candidates(down, up):
        return joined & (
            down[:, None].astype(int) + up + 2 * np.minimum(weights, 0) <= clock["reach"]
        )

    now = candidates(floor[:, 1], floor[:, 0])
    assert (state.outgoing["planned"] + state.outgoing["extras"] == now.sum(axis=1)).all()
    if clock["slots"] <= len(state.next_in_chain):
        (plan,) = [plan for plan in engine._plans if plan.lists.window is state.window]
        listed = candidates(plan.forecast["down_floor"], plan.forecast["up_floor"]).astype(int)
        assert listed.sum() == clock["planned"]
        assert listed[plan.ticks["source"], plan.ticks["target"]].all()
        extras = state.pair[: clock["opened"]]
        extras = extras[extras["source"] != len(charge)]
        np.add.at(listed, (extras["source"], extras["target"]), 1)
        assert (listed == now).all()

    assert clock["skippable"] == (joined & ~now)[charge > 0].sum()

    for tick in range(clock["ticks"], clock["sifted"]):
        sieve, place = state.sieve[tick % SIFTED // BLOCK], tick % BLOCK
        if not int(sieve["marked"]) >> place & 1:
            u, v, _, _ = state.pair[state.queue[tick % QUEUE]]
            has_charge = u < len(charge) and charge[u] > 0
            assert (sieve["source_charge"][place] > 0) == has_charge
            if has_charge:
                change = value[u, 1] + value[v, 0] + 2 * weights[u, v] * (gap[u, v] == 1)
                assert change > state.allowance[tick]


@pytest.mark.parametrize("tuning", TUNINGS)
def test_invariants_hold_and_fallbacks_are_reached(tuning):
    reached = set()
    piled = 200 * (np.arange(70) == 0)  # as it spreads, extras outnumber the planned ticks
    cases = [(100, 60), (100, 3), (1, 8), (0, 2), (np.inf, 300), (0, piled)]
    for seed, (beta, charge) in enumerate(cases):
        weights = random_weights(70, 0.8 if seed % 2 else 0.2, seed)
        options = TUNINGS[tuning]
        if tuning == "cramped":  # this network has far more entries than the tiny one
            options = options._replace(extras_per_entry=0.02)
        with Team(2) as team:
            engine = Engine(fixed(weights), np.full(70, charge), beta, seed, team, tuning=options)
            for stop in np.geomspace(1, 40_000 if beta > 1 else 3000, 40).astype(int):
                going = True
                while going:
                    going = engine.advance(stop) and not engine.is_stuck()
                    check_invariants(engine, weights)
                    state, clock = engine.state, engine.state.clock[0]
                    extras = state.pair[: min(clock["slots"], clock["opened"])]
                    happened = {
                        "near list overflowed": state.window["near"].max()
                        > 8 * options.near_groups,
                        "extras overflowed": clock["slots"] > len(state.next_in_chain),
                        "slot vacated": (extras["source"] == 70).any(),
                        "reversed entry": (extras["entry"] >= REVERSED).any(),
                    }
                    reached |= {name for name, did in happened.items() if did}
        flow = sp.csr_array((engine.sent.flow().astype(int), np.nonzero(weights)), weights.shape)
        assert (flow.sum(axis=0) - flow.sum(axis=1) == engine.charge - charge).all()
    assert reached >= {"near list overflowed", "slot vacated", "reversed entry"}
    assert tuning != "cramped" or "extras overflowed" in reached


@pytest.mark.parametrize("gap", [2, 9, 30])
def test_a_swap_is_marked_before_the_gap_closes(gap):
    """1 drains into 2, and a tie with 3 holds 0 still. 1 may send to 0 only when it is one unit
    ahead, and no field changes to say so."""
    weights = np.array([[0, -1, 0, 1], [-1, 0, -1.5, 0], [0, -1.5, 0, 0], [1, 0, 0, 0]])
    start, options, swaps = np.array([20, 20 + gap, 100, 20]), Tuning(least_ticks=1000), 0
    for seed in range(6):
        engine = Engine(fixed(weights), start, 100, seed, Team(1), tuning=options)
        for stop in range(1, 10 * gap + 20):
            run_to(engine, stop)
            check_invariants(engine, weights)
            if engine.charge[1] <= 20:
                break
        swaps += engine.charge[0] == 21
    assert 0 < swaps < 6


@pytest.mark.parametrize("tuning", TUNINGS)
def test_trajectory_ignores_threads_stops_and_restarts(tuning):
    weights, end, options = fixed(random_weights(120, 0.3, 2)), 100_000, TUNINGS[tuning]

    def final(threads, stops=(), restarts=()):
        with Team(threads) as team:
            engine, epoch = Engine(weights, np.full(120, 200), 100, 5, team, tuning=options), 0
            for stop in (*stops, end):
                while engine.advance(stop):
                    if (epoch := epoch + 1) in restarts:
                        saved = {name: array.copy() for name, array in engine.save().items()}
                        engine = Engine(weights, np.full(120, 200), 100, 5, team, saved, options)
        assert epoch > 3
        return engine.charge.tolist(), engine.sent.flow().tolist(), engine.transfers

    assert (
        final(1)
        == final(2)
        == final(7)
        == final(2, range(0, end, 997))
        == final(1, restarts=(1, 2, 3, 40))
    )


def test_a_frozen_state_is_noticed_within_an_epoch():
    weights, long_epochs = fixed(random_weights(300, 0.1, 3)), Tuning(least_ticks=10**6)

    def end(threads, stops=()):
        with Team(threads) as team:
            engine = Engine(weights, np.full(300, 50), 100, 1, team, tuning=long_epochs)
            for stop in (*stops, 10**9):
                while engine.advance(stop, until_frozen=True):
                    if engine.is_frozen():
                        plan, clock = engine._plans[1 - engine._at.epoch % 2], engine.state.clock[0]
                        assert 0 < clock["ticks"] < len(plan.ticks)
                        return engine.iterations, engine.charge.tolist()

    assert end(1)
    assert end(1) == end(2) == end(1, range(0, 10**7, 9973))


def test_an_epoch_goes_on_through_a_ground_state_that_is_hot():
    weights, flows = fixed(np.abs(TINY)), []
    for until_frozen in (False, True):
        engine = Engine(weights, np.full(5, 1), 0, 1, Team(1))
        for _ in range(20):
            assert engine.advance(10**9, until_frozen)
        flows.append(engine.sent.flow().tolist())
    assert flows[0] == flows[1]


def test_loading_ahead_in_a_large_network_changes_nothing():
    weights, flows = fixed(random_weights(200, 0.3, 4)), []
    for options in (Tuning(least_ticks=5000), Tuning(least_ticks=5000, neurons_in_cache=0)):
        engine = Engine(weights, np.full(200, 40), 100, 1, Team(1), tuning=options)
        run_to(engine, 50_000)
        assert engine.state.clock[0]["beyond_cache"] == (options.neurons_in_cache == 0)
        flows.append(engine.sent.flow())
    assert flows[0].sum() > 5000
    assert (flows[0] == flows[1]).all()


@pytest.mark.parametrize("tuning", TUNINGS)
def test_whole_blocks_give_what_single_ticks_do(tuning):
    """Close to a limit, the engine takes one tick at a time."""
    weights, options = fixed(random_weights(60, 0.5, 6)), TUNINGS[tuning]
    options = options._replace(least_ticks=1000)
    by_block, by_tick = (
        Engine(weights, np.full(60, 30), 3, 2, Team(1), tuning=options) for _ in range(2)
    )
    for _ in range(8):
        assert by_block.advance(10**15)
        limit = by_tick.iterations + 1000
        while not by_tick.advance(limit):
            limit += 1000
        assert by_tick.iterations == by_block.iterations
        assert (by_tick.sent.flow() == by_block.sent.flow()).all()


@pytest.mark.parametrize("rounding", [0, 1e-12], ids=["int32", "int64"])
def test_tabling_the_candidates_in_pieces_changes_nothing(rounding):
    weights, ends = fixed(random_weights(150, 0.4, 7) * (1 + rounding)), []
    assert weights.synapses.weight.itemsize == (8 if rounding else 4)
    options = Tuning(least_ticks=1, ticks_per_neuron=1, ticks_per_entry=0.05)
    for room in (10**6, 0):
        tuning = options._replace(whole_table_up_to=room)
        with Team(2) as team:
            engine = Engine(weights, np.full(150, 20), 5, 1, team, tuning=tuning)
            first = engine._plans[0]
            assert (first.candidates > 10 * len(first._table)) == (room == 0)
            run_to(engine, 30_000)
        ends.append((engine.iterations, engine.sent.flow().tolist()))
    assert sum(ends[0][1]) > 2000
    assert ends[0] == ends[1]


def test_the_tally_carries_past_a_byte_and_survives_saving():
    synapses, rng = fixed(random_weights(20, 0.5, 1)).synapses, np.random.default_rng(1)
    entries = len(synapses.neighbour)
    tally, expected = Tally(entries), np.zeros(entries, np.int64)
    for count in [254, 1, 1, 254, 1, *rng.integers(5000, size=40)]:
        sent = rng.geometric(1 if count < 255 else 0.1, count).clip(0, entries - 1)
        expected += np.bincount(sent, minlength=entries)
        tally.add(synapses, sent.astype(np.uint32))
        saved, tally = tally.save(), Tally(entries)
        tally.restore(saved)
        tally.count_unused(unused := np.zeros(entries, np.uint8))
        assert (tally.flow() == expected).all() and (unused == (expected == 0)).all()
    assert saved["carried"].any() and unused.any()
