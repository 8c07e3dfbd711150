"""With chance ε any action, the best ones included. Otherwise one of the best."""

import numpy as np

from tdtui.arrays import Floats, Ints, per_row
from tdtui.learning.parts.greedy import greedy
from tdtui.learning.parts.policies import Policy
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.reasons import EXPLORING
from tdtui.settings import Settings
from tdtui.worlds.world import World


class EpsilonGreedy(Policy):
    usual = True

    first_epsilon: float
    decay: float
    floor: float

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.epsilon = settings.epsilon

    def choose(self, q: Floats, random: Random) -> tuple[int, int]:
        if random.uniform() < self.epsilon:
            return random.below(len(q)), EXPLORING
        return greedy(q, random)

    def expectation(self, q: Floats) -> float:
        return expected(q, self.epsilon)

    def chances(self, q: Floats, first: Ints) -> Floats:
        return chances(q, first, self.epsilon)

    def reset(self) -> None:
        self.epsilon = self.first_epsilon

    def end_episode(self) -> None:
        if self.decay < 1 or self.epsilon < self.floor:
            self.epsilon = max(self.floor, self.epsilon * self.decay)

    def tune(self, settings: Settings) -> None:
        self.first_epsilon = settings.epsilon
        self.decay, self.floor = settings.epsilon_decay, settings.epsilon_min


def expected(q: Floats, epsilon: float) -> float:
    """The best actions share 1 − ε, and all actions share ε."""
    return float((1 - epsilon) * max(q) + epsilon * (sum(q) / len(q)))


def chances(q: Floats, first: Ints, epsilon: float) -> Floats:
    counts = np.diff(first)
    best = q == np.repeat(per_row(np.maximum, q, first), counts)
    ties = np.repeat(per_row(np.add, best.astype(float), first), counts)
    return np.asarray((1 - epsilon) * best / np.maximum(ties, 1) + epsilon / counts.repeat(counts))
