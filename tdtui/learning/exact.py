"""Exact answers by dynamic programming (chapter 4). A limit on an episode's steps plays no part.

Sweeps alone converge too slowly at γ = 1, so a policy is evaluated by solving its linear system.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from dataclasses import dataclass

import numpy as np

from tdtui.arrays import Bools, Floats, Ints, argmax_per_row, per_row
from tdtui.learning.dynamics import Dynamics
from tdtui.worlds.world import World

TIE = 1e-10  # values closer than this, relative to their terms, are equal
SWEEPS = 40  # between evaluations: each carries good news one state further


@dataclass(frozen=True, eq=False)
class Answer:
    v: Floats
    q: Floats  # flat
    best: Bools  # flat: is this action among its state's best?
    route: Ints  # a best pair for each state, which leads to an end wherever one can
    start_value: float


class Bellman:
    """The Bellman equations of one world, for one γ and ε."""

    def __init__(self, world: World, gamma: float, epsilon: float = 0.0) -> None:
        self.world, self.gamma, self.epsilon = world, gamma, epsilon
        self.dynamics = Dynamics(world)
        self.counts = np.diff(world.first)
        self.acting = np.flatnonzero(world.live)

    def action_values(self, v: Floats) -> Floats:
        """q(s, a) = r(s, a) + γ Σ p(s′ | s, a) v(s′)"""
        return np.asarray(self.dynamics.reward + self.gamma * (self.dynamics.onward @ v))

    def chances(self, choice: Ints) -> Floats:
        """π(a | s) of the ε-greedy policy that favours the pair `choice[s]`."""
        pi = self.epsilon / self.counts.repeat(self.counts)
        pi[choice[self.acting]] += 1 - self.epsilon
        return pi

    def backup(self, q: Floats, favoured: Floats) -> Floats:
        """v(s) = Σ π(a | s) q(s, a), given the value of each state's favoured action."""
        if not self.epsilon:
            return favoured
        mean = per_row(np.add, q, self.world.first) / np.maximum(self.counts, 1)
        return (1 - self.epsilon) * favoured + self.epsilon * mean

    def evaluate(self, pi: Floats) -> Floats:
        return self.dynamics.policy_values(pi, self.gamma)

    def best(self, v: Floats, q: Floats) -> Bools:
        good_enough = per_row(np.maximum, q, self.world.first) - self.tolerance(v)
        return (q >= good_enough.repeat(self.counts)) & self.world.live.repeat(self.counts)

    def tolerance(self, v: Floats) -> Floats:
        terms = abs(self.dynamics.reward) + self.gamma * (self.dynamics.onward @ abs(v))
        favourite = argmax_per_row(self.action_values(v), self.world.first)
        return np.asarray(TIE * terms[favourite] + self.dynamics.solver.noise)

    def improve(self, choice: Ints, v: Floats) -> Ints:
        """A better policy. It changes only for a clear gain, so it never drifts into a circle."""
        choice, tolerance = choice.copy(), self.tolerance(v)
        for _ in range(SWEEPS):
            q = self.action_values(v)
            top = per_row(np.maximum, q, self.world.first)
            better = (top > q[choice] + tolerance + TIE * abs(top)) & self.world.live
            if not better.any():
                break
            winners = np.flatnonzero(q == np.where(better, top, np.nan).repeat(self.counts))
            choice[self.world.state_of_pair[winners]] = winners
            v = self.backup(q, np.where(self.world.live, q[choice], 0))
        return choice

    def answer(self, v: Floats) -> Answer:
        q = self.action_values(v)
        best = self.best(v, q)
        route = self.dynamics.toward_an_end(best)
        route = np.where(route < 0, argmax_per_row(q, self.world.first), route)
        model = self.dynamics.model
        return Answer(
            v + 0.0, q + 0.0, best, route, float(v[model.starts] @ model.start_probability)
        )


def solve(
    world: World, gamma: float, epsilon: float = 0.0, cancelled: Callable[[], bool] = bool
) -> Answer:
    """The best ε-greedy policy and its values, by policy iteration. At ε = 0, the optimum."""
    bellman = Bellman(world, gamma, epsilon)
    dynamics = bellman.dynamics
    choice = dynamics.toward_an_end()
    rest = np.full(world.states, -1)
    if gamma == 1:
        # Undiscounted, a policy has values only if it ends or comes to rest where all is free.
        rest = dynamics.free_for_ever()
        stuck = (choice < 0) & (rest >= 0)
        if stuck.any():
            choice = np.where(stuck, rest, dynamics.toward_an_end(havens=stuck))
    choice = np.where(choice < 0, argmax_per_row(dynamics.reward, world.first), choice)

    tried = set()
    while (key := hash(choice.tobytes())) not in tried:
        if cancelled():
            raise CancelledError
        tried.add(key)
        v = bellman.evaluate(bellman.chances(choice))
        better_off_resting = (rest >= 0) & (v < 0) & (choice != rest) & (epsilon == 0)
        if better_off_resting.any():
            choice = np.where(better_off_resting, rest, choice)
        else:
            choice = bellman.improve(choice, v)
    return bellman.answer(v)


def evaluate(world: World, pi: Floats, gamma: float) -> Answer:
    """The values of the policy with the flat table of chances `pi`."""
    bellman = Bellman(world, gamma)
    return bellman.answer(bellman.evaluate(pi))
