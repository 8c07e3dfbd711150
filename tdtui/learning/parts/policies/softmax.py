"""The better an action, the likelier: π(a) ∝ exp(Q(a) / T). A low temperature T is nearly greedy.

Taking the best value off every Q(a) leaves the chances as they are, and keeps exp from overflowing.
"""

import math

import numpy as np

from tdtui.arrays import Floats, Ints, per_row
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.policies import Policy
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.reasons import EXPLORING, GREEDY
from tdtui.settings import Settings
from tdtui.worlds.world import World

COLDEST = 1e-200  # a formula that fades can reach 0


class Softmax(Policy):
    weights: Floats  # room for those of one state

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.weights = np.zeros(world.most_actions)

    @staticmethod
    def is_wanted(settings: Settings) -> bool:
        return settings.is_softmax

    @in_range
    def choose(self, s: int, q: Floats, temperature: float, random: Random) -> tuple[int, int]:
        u = random.uniform() * self.work_out_weights(q, temperature)
        action = 0
        for a in range(len(q) - 1):  # count the actions whose weights u reaches past
            u -= self.weights[a]
            action += int(u >= 0)
        return action, GREEDY if q[action] == max(q) else EXPLORING

    @in_range
    def weigh(self, values: Floats, q: Floats, temperature: float) -> float:
        total_weight, total = self.work_out_weights(q, temperature), 0.0
        for a in range(len(q)):
            total += self.weights[a] * values[a]
        return float(total / total_weight)

    @in_range
    def work_out_weights(self, q: Floats, temperature: float) -> float:
        """Returns their sum."""
        top, coldness, total = max(q), 1 / max(temperature, COLDEST), 0.0
        for a in range(len(q)):
            self.weights[a] = math.exp((q[a] - top) * coldness)
            total += self.weights[a]
        return total

    def chances(self, q: Floats, first: Ints, temperatures: Floats) -> Floats:
        counts = np.diff(first)
        gaps = q - per_row(np.maximum, q, first).repeat(counts)
        weights = np.exp(gaps / np.maximum(temperatures, COLDEST).repeat(counts))
        return np.asarray(weights / per_row(np.add, weights, first).repeat(counts))
