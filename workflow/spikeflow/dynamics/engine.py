"""Run the chain epoch by epoch. While one epoch is committed, another thread plans the next."""

from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from spikeflow.basics.streams import EXTRA_TICKS
from spikeflow.dynamics.commit import AT_LIMIT, PAUSED, commit
from spikeflow.dynamics.energy import can_move, total_energy
from spikeflow.dynamics.fixed_point import FixedPoint
from spikeflow.dynamics.forecast import TREND, Observed, make_forecast
from spikeflow.dynamics.frozen import has_frozen
from spikeflow.dynamics.plan import Plan
from spikeflow.dynamics.repair import adopt
from spikeflow.dynamics.schedule import Position, Tuning, schedule, ticks_per_epoch
from spikeflow.dynamics.start import first_state, heat_of
from spikeflow.dynamics.state import BLOCK, UP, pair_type
from spikeflow.dynamics.tally import Tally
from spikeflow.kernel.memory import Arena
from spikeflow.kernel.random import stream_keys
from spikeflow.kernel.threads import Team

_ENTRIES_PER_CALL = 2**25  # Ctrl-C has to wait for the kernel


class Engine:
    """One run of the chain. Its trajectory depends on the seed, but not on threads or on stops."""

    def __init__(
        self,
        fixed: FixedPoint,
        charge: np.ndarray,
        beta: float,
        seed: int,
        team: Team,
        saved: dict[str, np.ndarray] | None = None,
        tuning: Tuning = Tuning(),  # noqa: B008 (it is immutable)
    ) -> None:
        self.fixed, self._seed, self._team, self._tuning = fixed, seed, team, tuning
        self._synapses = synapses = fixed.synapses
        neurons, entries = len(charge), len(synapses.neighbour)
        most_ticks = ticks_per_epoch(fixed, tuning, neurons)
        slots = int(tuning.extras_per_entry * entries)
        arena = Arena()
        room = entries if entries <= tuning.whole_table_up_to else 0
        table = arena.zeros(room, pair_type(synapses.weight.dtype))
        self._plans = [
            Plan(fixed, tuning.near_groups, slots, most_ticks, arena, table) for _ in range(2)
        ]
        self._sent, self._untallied = Tally(entries), self._plans[0].log[:0]
        self._in_epoch = False
        self._plan_next: Callable[[], None] = lambda: None
        self._heat = heat_of(fixed, beta)
        charge = saved["charge"] if saved else charge
        self.state = first_state(
            fixed, charge, self._heat, self._plans[0].lists, slots, arena, team.size
        )
        self._charge, self._clock = self.state.charge[:neurons], self.state.clock[0]
        if saved:
            self._restore(saved)
        else:
            self._trend = np.zeros(neurons, TREND)
            self._trend["charge"] = self._charge
            self._at = Position(awake=neurons)
            self._planner(0, begins=0, candidates=entries)()

    @property
    def charge(self) -> np.ndarray:
        """Each neuron's charge, by its row of the matrix."""
        return self._charge[self.fixed.number]

    @property
    def transfers(self) -> int:
        """Units sent so far."""
        return self._at.transfers

    @property
    def sent(self) -> Tally:
        """Units sent so far along each entry."""
        self._tally()
        return self._sent

    @property
    def iterations(self) -> int:
        """Iterations up to and including the last tick."""
        return self._at.iterations

    @property
    def energy(self) -> float:
        """Eq. 2."""
        return total_energy(self.state) * self.fixed.unit

    def is_frozen(self) -> bool:
        """Whether the state meets the rule of frozen.py."""
        return has_frozen(self._synapses, self.state)

    def is_stuck(self) -> bool:
        """Whether no move can be accepted, so that every later iteration is a rejection."""
        return not can_move(self._synapses, self.state)

    def advance(self, limit: int, until_frozen: bool = False) -> bool:
        """Finish an epoch and return True, or stop after exactly `limit` iterations of the run.

        With `until_frozen`, an epoch also ends when a test finds the state frozen.
        """
        at, clock = self._at, self._clock
        plan = self._plans[at.epoch % 2]
        # A large network is frozen only for moments, between thermal moves, so tests are frequent.
        clock["test_every"] = until_frozen * BLOCK * (1 + len(self._charge) // BLOCK)
        chain = partial(self._commit, plan, limit)
        if self._in_epoch:
            self._tally()
            logged, status = int(clock["transfers"]), chain()
        else:
            self._begin_epoch(plan)
            tasks: list[Callable[[], Any]] = [chain, self._beside_the_chain]
            logged, status = 0, self._team.run(tasks)[0]
        self._untallied = plan.log[logged : clock["transfers"]]
        at.transfers += len(self._untallied)
        at.iterations = int(clock["iterations"])
        if status == AT_LIMIT:
            return False
        self._plan_next()
        self._in_epoch = False
        at.past = int(clock["ticks"]) / max(plan.candidates + int(clock["opened"]) // 2, 1)
        at.time += at.past
        at.epoch += 1
        return True

    def save(self) -> dict[str, np.ndarray]:
        """All that is needed to go on from here. Call it between epochs."""
        return {
            "charge": self.charge,
            **self.sent.save(),
            "floor": self.state.floor,
            "trend": self._trend,
            "forecast": self._plans[self._at.epoch % 2].forecast,
            "window": self._plans[1 - self._at.epoch % 2].lists.window,
            **{name: np.array(value) for name, value in asdict(self._at).items()},
        }

    def release(self) -> None:
        """Free the working memory. The engine cannot go on."""
        del self.state, self._charge, self._plans, self._plan_next
        del self._untallied

    def _restore(self, saved: dict[str, np.ndarray]) -> None:
        self._at = at = Position(**{name: saved[name].item() for name in asdict(Position())})
        self._sent.restore(saved)
        self._trend = saved["trend"].astype(TREND)
        self._clock["iterations"], self.state.floor[:] = at.iterations, saved["floor"]
        self._plans[1 - at.epoch % 2].lists.window[:] = saved["window"]
        plan = self._plans[at.epoch % 2]
        plan.forecast[:] = saved["forecast"]
        plan.draw(self._heat, at.duration, self._seed, at.epoch)

    def _begin_epoch(self, plan: Plan) -> None:
        at, clock = self._at, self._clock
        self.state = self.state._replace(**plan.lists._asdict())
        clock["planned"], clock["margin"] = plan.candidates, at.margin
        clock["beyond_cache"] = at.awake > self._tuning.neurons_in_cache
        (clock["slot_key"],) = stream_keys(self._seed, EXTRA_TICKS, at.epoch)
        length = len(plan.ticks) / max(plan.candidates, 1)
        self._plan_next = self._planner(at.epoch + 1, length, plan.candidates)
        self.state.floor[:, :-1] = plan.forecast["up_floor"], plan.forecast["down_floor"]
        adopt(self._synapses, self.state)
        self._in_epoch = True

    def _commit(self, plan: Plan, limit: int) -> int:
        patience = 1 + int(_ENTRIES_PER_CALL / max(self.fixed.mean_degree, 32) / BLOCK)
        status = PAUSED
        while status == PAUSED:
            status = commit(self._synapses, self.state, len(plan.ticks), plan.log, limit, patience)
        return status

    def _beside_the_chain(self) -> None:
        self._tally()  # first, since the next plan overwrites the log
        if self._team.size > 1:  # a lone thread plans later, in case the run ends first
            self._plan_next()

    def _tally(self) -> None:
        self._sent.add(self._synapses, self._untallied)
        self._untallied = self._untallied[:0]

    def _planner(self, epoch: int, begins: float, candidates: int) -> Callable[[], None]:
        """Copy the state now, and return the task that plans an epoch from the copy, once."""
        at, plan = self._at, self._plans[epoch % 2]
        outlook = schedule(self.fixed, self._tuning, at, epoch, begins, candidates)
        in_use = self._plans[1 - epoch % 2].forecast
        field, floor = self.state.field[:, :-1].copy(), self.state.floor.copy()
        field[UP] += self.state.spare * (self._charge == 0)
        seen = Observed(self._charge.copy(), field, floor, plan.lists.window, in_use)

        is_made = False

        def make_plan() -> None:
            nonlocal is_made
            if not is_made:
                at.awake = make_forecast(seen, outlook, self._trend, plan.forecast)
                plan.draw(self._heat, at.duration, self._seed, epoch)
                is_made = True

        return make_plan
