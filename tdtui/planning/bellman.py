"""The Bellman equations of one world, for one γ and ε (chapter 4)."""

from copy import copy
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tdtui.arrays import Bools, Floats, Ints, argmax_per_row, per_row
from tdtui.background import Report, unheard
from tdtui.planning.dynamics import Dynamics
from tdtui.planning.evaluation import policy_values
from tdtui.planning.traps import Traps
from tdtui.worlds.world import NONE, World

TIE = 1e-10  # values closer than this, relative to their terms, are equal


@dataclass(frozen=True, eq=False)
class Answer:
    v: Floats
    q: Floats  # flat
    best: Bools  # flat: is this action among its state's best?
    # At γ 1 walking into a wall can tie with the way to the goal, and yet never earn anything.
    earning: Bools  # flat: best actions, any choice among which really earns v
    route: Ints  # one such choice: a pair for each state
    start_value: float


class Bellman:
    def __init__(
        self, world: World, gamma: float, epsilon: float = 0.0, report: Report = unheard
    ) -> None:
        self.world, self.gamma, self.epsilon, self.report = world, gamma, epsilon, report
        self.dynamics = Dynamics(world)
        self.counts = np.diff(world.first)

    @cached_property
    def traps(self) -> Traps:
        return Traps(self.dynamics, self.gamma)

    def action_values(self, v: Floats) -> Floats:
        """q(s, a) = r(s, a) + γ Σ p(s′ | s, a) v(s′)"""
        return np.asarray(self.dynamics.reward + self.gamma * (self.dynamics.onward @ v))

    def largest(self, q: Floats) -> Floats:
        return per_row(np.maximum, q, self.world.first)

    def backup(self, q: Floats, favoured: Floats) -> Floats:
        """v(s) = Σ π(a | s) q(s, a), given the value of each state's favoured action."""
        if not self.epsilon:
            return favoured
        mean = per_row(np.add, q, self.world.first) / np.maximum(self.counts, 1)
        return (1 - self.epsilon) * favoured + self.epsilon * mean

    def best_backup(self, q: Floats) -> Floats:
        return self.backup(q, self.largest(q))

    def evaluate(self, pi: Floats) -> Floats:
        return policy_values(self.dynamics, pi, self.gamma, self.report)

    def tolerance(self, v: Floats, q: Floats) -> Floats:
        """For each state, how far apart two of its action values can be from rounding alone."""
        sizes = np.where(np.isfinite(v), abs(v), 0)
        terms = abs(self.dynamics.reward) + self.gamma * (self.dynamics.onward @ sizes)
        return np.asarray(TIE * terms[argmax_per_row(q, self.world.first)])

    def best(self, v: Floats, q: Floats) -> Bools:
        good_enough = self.largest(q) - self.tolerance(v, q)
        return (q >= good_enough.repeat(self.counts)) & self.dynamics.live

    def start_value(self, v: Floats) -> float:
        model = self.dynamics.model
        return float(v[model.starts] @ model.start_probability)

    def answer(self, v: Floats) -> Answer:
        """All that follows from these values."""
        dynamics, q = self.dynamics, self.action_values(v)
        best = earning = self.best(v, q)
        nothing_to_gain = (v <= self.tolerance(v, q))[dynamics.state]
        resting = self.traps.resting & best & nothing_to_gain
        way_out, havens = dynamics.toward_an_end_or_rest(best, resting)
        route = np.where(way_out == NONE, argmax_per_row(q, self.world.first), way_out)
        if self.gamma == 1 and not self.epsilon and best.sum() > self.world.live.sum():
            route, earning = self._quickest(route, best, (way_out != NONE) & ~havens)
        return Answer(v + 0.0, q + 0.0, best, earning, route, self.start_value(v))

    def _quickest(self, route: Ints, best: Bools, on_the_way: Bools) -> tuple[Ints, Bools]:
        """Among tied best actions, those that get there soonest: a choice of them, and them all.

        This is policy iteration again, from a route that arrives, with each step costing 1.
        """
        timed, first = copy(self.dynamics), self.world.first
        timed.reward = np.where(on_the_way[timed.state], -1.0, 0.0)
        allowed = np.where(on_the_way[timed.state], best, timed.only(route))
        for _ in range(20):
            self.report("finding the quickest of the best actions")
            v = policy_values(timed, timed.evenly(timed.only(route)), 1, self.report)
            q = np.where(allowed, timed.reward + timed.onward @ v, -np.inf)
            quickest = allowed & (q >= (self.largest(q) - 1e-6).repeat(self.counts))
            slower = on_the_way & ~quickest[route]
            route = np.where(slower, argmax_per_row(q, first), route)
            if not slower.any():
                break
        return route, quickest
