"""From a formula, such as 100/(100+n), in which n counts the earlier choices in the state."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.learning.parts.exploration import Exploration
from tdtui.learning.parts.part import Edit
from tdtui.learning.parts.schedule import Schedule
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Scheduled(Exploration):
    schedule: Schedule
    choices: Floats  # made in each state
    k: float

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.choices, self.k = np.zeros(world.states), 1.0
        self.level = self.at(0)

    @staticmethod
    def is_wanted(settings: Settings) -> bool:
        return settings.explores_by in settings.formulas()

    def at(self, s: int) -> float:
        return self.schedule.at(self.choices[s], self.k)

    def in_each(self, states: Ints) -> Floats:
        counts, places = np.unique(self.choices[states], return_inverse=True)
        return np.array([self.schedule.at(n, self.k) for n in counts.tolist()])[places]

    def note_choice(self, s: int) -> None:
        self.level = self.at(s)
        self.choices[s] += 1

    def begin_episode(self, k: int) -> None:
        self.k = float(k)

    def reset(self) -> None:
        self.choices[:] = 0.0

    def tune(self, settings: Settings) -> None:
        self.schedule = Schedule(settings.explores_by, settings.formulas()[settings.explores_by])

    def follow(self, old: Self, edit: Edit) -> None:
        self.choices[edit.now], self.level = old.choices[edit.was], old.level

    def check(self) -> None:
        self.schedule.check()
