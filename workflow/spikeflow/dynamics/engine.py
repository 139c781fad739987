"""Run the chain epoch by epoch. While one epoch is committed, another thread plans the next."""

import math
from collections.abc import Callable
from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from spikeflow.dynamics.commit import AT_LIMIT, PAUSED, commit, tally
from spikeflow.dynamics.fixed_point import FixedPoint
from spikeflow.dynamics.forecast import TREND, Observed, make_forecast
from spikeflow.dynamics.lookahead import BATCH
from spikeflow.dynamics.plan import Plan
from spikeflow.dynamics.rates import STOCK
from spikeflow.dynamics.repair import adopt
from spikeflow.dynamics.schedule import Position, Tuning, schedule, ticks_per_epoch
from spikeflow.dynamics.state import (
    CLOCK,
    PAIR,
    State,
    compute_fields,
    field_type,
    has_move_below,
    total_energy,
)
from spikeflow.kernel.random import LARGEST_EXPONENTIAL, stream_keys
from spikeflow.kernel.threads import Team, map_rows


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
        self._plans = [Plan(fixed, tuning.near_capacity, most_ticks) for _ in range(2)]
        self._logs = [np.empty(most_ticks, np.uint32) for _ in range(2)]
        self._untallied = self._logs[0][:0]
        self._table = np.empty(entries + 1, np.uint64)
        self._in_epoch = False
        slots = int(tuning.extras_per_entry * entries)
        self.state = _blank_state(saved["charge"] if saved else charge, self._plans[0], slots)
        self._clock = clock = self.state.clock[0]
        clock["never"], clock["beta"] = fixed.never, beta * fixed.unit
        reach = LARGEST_EXPONENTIAL / (beta * fixed.unit) if beta * fixed.unit else math.inf
        clock["reach"] = self._reach = int(min(reach, fixed.never // 2))
        map_rows(compute_fields, synapses.start, synapses, self.state, threads=team.size)
        if saved:
            self._restore(saved)
        else:
            self._flow, self._trend = np.zeros(entries, np.int64), np.zeros(neurons, TREND)
            self._trend["charge"] = charge
            self._at = Position(awake=neurons)
            self._planner(0, begins=0, candidates=entries)()

    @property
    def transfers(self) -> int:
        """Units sent so far."""
        return self._at.transfers

    @property
    def flow(self) -> np.ndarray:
        """Units sent so far along each entry."""
        self._tally()
        return self._flow

    @property
    def iterations(self) -> int:
        """Iterations up to and including the last tick."""
        return self._at.iterations

    @property
    def energy(self) -> float:
        """Eq. 2."""
        return total_energy(self._synapses, self.state.charge) * self.fixed.unit

    def is_frozen(self) -> bool:
        """Whether no move lowers the energy."""
        return not has_move_below(self._synapses, self.state, 0)

    def is_stuck(self) -> bool:
        """Whether no move can be accepted, so that every later iteration is a rejection."""
        return not has_move_below(self._synapses, self.state, self._reach + 1)

    def advance(self, limit: int) -> bool:
        """Finish an epoch and return True, or stop after exactly `limit` iterations of the run."""
        at, clock = self._at, self._clock
        plan, log = self._plans[at.epoch % 2], self._logs[at.epoch % 2]
        chain = partial(self._commit, plan, log, limit)
        if self._in_epoch:
            self._tally()
            logged, status = int(clock["transfers"]), chain()
        else:
            self.state = self.state._replace(**plan.lists._asdict())
            clock["planned"], clock["margin"] = plan.candidates, at.margin
            clock["wait_key"], clock["slot_key"] = stream_keys(self._seed, 5, at.epoch, count=2)
            length = len(plan.ticks) / max(plan.candidates, 1)
            planner = self._planner(at.epoch + 1, length, plan.candidates)
            tasks: list[Callable[[], Any]] = [chain, planner, self._tally]
            logged, status = 0, self._team.run(tasks)[0]
        self._untallied = log[logged : clock["transfers"]]
        at.transfers += len(self._untallied)
        at.iterations = int(clock["iterations"])
        if status == AT_LIMIT:
            return False
        self._in_epoch = False
        at.past = int(clock["ticks"]) / max(plan.candidates, 1)
        at.time += at.past
        at.epoch += 1
        return True

    def save(self) -> dict[str, np.ndarray]:
        """All that is needed to go on from here. Call it between epochs."""
        return {
            "charge": self.state.charge,
            "flow": self.flow,
            "trend": self._trend,
            "forecast": self._plans[self._at.epoch % 2].forecast,
            "window": self._plans[1 - self._at.epoch % 2].lists.window,
            **{name: np.array(value) for name, value in asdict(self._at).items()},
        }

    def release(self) -> None:
        """Free the working memory. The engine cannot go on."""
        del self.state, self._plans, self._table

    def _restore(self, saved: dict[str, np.ndarray]) -> None:
        self._at = at = Position(**{name: saved[name].item() for name in asdict(Position())})
        self._flow, self._trend = saved["flow"], saved["trend"].astype(TREND)
        self._clock["iterations"] = at.iterations
        self._plans[1 - at.epoch % 2].lists.window[:] = saved["window"]
        plan = self._plans[at.epoch % 2]
        plan.forecast[:] = saved["forecast"]
        plan.draw(self._table, self._reach, at.duration, self._seed, at.epoch)

    def _commit(self, plan: Plan, log: np.ndarray, limit: int) -> int:
        if not self._in_epoch:
            adopt(self._synapses, self.state, plan.forecast)
            self._in_epoch = True
        patience = 1 + int(
            2**25 / max(self.fixed.mean_degree, 32)
        )  # Ctrl-C has to wait for the kernel
        status = PAUSED
        while status == PAUSED:
            status = commit(
                self._synapses, self.state, plan.ticks, plan.waits, log, limit, patience
            )
        return status

    def _tally(self) -> None:
        tally(self._synapses, self._untallied, self._flow)
        self._untallied = self._untallied[:0]

    def _planner(self, epoch: int, begins: float, candidates: int) -> Callable[[], None]:
        """Copy the state now, and return the task that plans an epoch from the copy."""
        at, plan = self._at, self._plans[epoch % 2]
        outlook = schedule(self.fixed, self._tuning, at, epoch, begins, candidates)
        # NumPy copies bytes much faster than records.
        field = self.state.field.view(np.uint8).copy().view(self.state.field.dtype)
        in_use = self._plans[1 - epoch % 2].forecast
        seen = Observed(self.state.charge.copy(), field, plan.lists.window, in_use)

        def make_plan() -> None:
            at.awake = make_forecast(seen, outlook, self._trend, plan.forecast)
            plan.draw(self._table, self._reach, at.duration, self._seed, epoch)

        return make_plan


def _blank_state(charge: np.ndarray, plan: Plan, slots: int) -> State:
    neurons, integer = len(charge), plan.lists.near_weight.dtype
    return State(
        charge.astype(integer),
        np.zeros(2 * neurons, field_type(integer)),
        *plan.lists,
        extra=np.empty(slots, PAIR),
        next_in_chain=np.empty(slots, np.int32),
        stock=np.empty(STOCK),
        broken=np.empty(4 * neurons + 4, np.uint32),  # a step sets under 2 N fields
        scratch=np.empty(max(neurons, 2 * BATCH) + 2, np.uint32),
        clock=np.zeros(1, CLOCK),
    )
