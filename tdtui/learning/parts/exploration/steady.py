"""The same in every state. ε may decay after each episode."""

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.learning.parts.exploration import Exploration
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Steady(Exploration):
    usual = True

    first_level: float
    decay: float
    floor: float

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.reset()

    def at(self, s: int) -> float:
        return self.level

    def in_each(self, states: Ints) -> Floats:
        return np.full(len(states), self.level)

    def reset(self) -> None:
        self.level = self.first_level

    def end_episode(self) -> None:
        if self.decay < 1 or self.level < self.floor:
            self.level = max(self.floor, self.level * self.decay)

    def tune(self, settings: Settings) -> None:
        if settings.is_softmax:
            self.first_level, self.decay, self.floor = float(settings.temperature), 1.0, 0.0
        else:
            self.first_level = float(settings.epsilon)
            self.decay, self.floor = settings.epsilon_decay, settings.epsilon_min
