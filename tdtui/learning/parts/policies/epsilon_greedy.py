"""With chance ε any action, the best ones included. Otherwise one of the best."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats, Ints, per_row
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.greedy import greedy, second_best
from tdtui.learning.parts.part import Edit
from tdtui.learning.parts.policies import Policy
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.reasons import EXPLORING, GREEDY
from tdtui.settings import Settings
from tdtui.worlds.world import World


class EpsilonGreedy(Policy):
    usual = True

    favourites: Ints  # each state's last greedy action. It changes only the speed

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.favourites = np.zeros(world.states, np.int32)

    def follow(self, old: Self, edit: Edit) -> None:
        pass

    @in_range
    def choose(self, s: int, q: Floats, epsilon: float, random: Random) -> tuple[int, int]:
        if random.uniform() < epsilon:
            return random.below(len(q)), EXPLORING
        favourite = int(self.favourites[s])
        if q[favourite] > second_best(q):  # the processor bets on this, and starts the next step
            return favourite, GREEDY
        action, reason = greedy(q, random)
        self.favourites[s] = action
        return action, reason

    def expectation(self, q: Floats, epsilon: float) -> float:
        return expected(q, epsilon)

    @in_range
    def weigh(self, values: Floats, q: Floats, epsilon: float) -> float:
        top, ties, total_of_best = max(q), 0.0, 0.0
        for a in range(len(q)):
            is_best = 1.0 if q[a] >= top else 0.0
            ties += is_best
            total_of_best += is_best * values[a]
        greedy_value = total_of_best / max(ties, 1.0)
        return float((1 - epsilon) * greedy_value + epsilon * (sum(values) / len(values)))

    def chances(self, q: Floats, first: Ints, epsilons: Floats) -> Floats:
        return chances(q, first, epsilons.repeat(np.diff(first)))


def expected(q: Floats, epsilon: float) -> float:
    """The best actions share 1 − ε, and all actions share ε."""
    return float((1 - epsilon) * max(q) + epsilon * (sum(q) / len(q)))


def chances(q: Floats, first: Ints, epsilon: float | Floats) -> Floats:
    counts = np.diff(first)
    best = q == np.repeat(per_row(np.maximum, q, first), counts)
    ties = np.repeat(per_row(np.add, best.astype(float), first), counts)
    return np.asarray((1 - epsilon) * best / np.maximum(ties, 1) + epsilon / counts.repeat(counts))
