"""The visits of this episode that still wait for their update, and their returns."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats, Ints, resized
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.part import Edit, Part
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Visits(Part):
    """A queue. Working out a visit's return puts it in the place of that visit's reward."""

    pairs: Ints  # each state, with its action in the lower 32 bits
    rewards: Floats
    first: int  # those before it have had their update
    stop: int

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.pairs, self.rewards = np.zeros(0, np.int64), np.zeros(0)
        self.reset()

    def __len__(self) -> int:
        return self.stop - self.first

    @in_range
    def add(self, s: int, a: int, r: float) -> None:
        self.pairs[self.stop] = s << 32 | a
        self.rewards[self.stop] = r
        self.stop += 1

    @in_range
    def work_out_returns(self, gamma: float, last_value: float) -> None:
        """G = R₁ + γ R₂ + γ² R₃ + … for every visit. `last_value` stands for all that follows."""
        G = last_value
        for t in range(self.stop - 1, self.first - 1, -1):
            G = self.rewards[t] + gamma * G
            self.rewards[t] = G

    @in_range
    def work_out_earliest_return(self, gamma: float, last_value: float) -> None:
        G = last_value
        for t in range(self.stop - 1, self.first - 1, -1):
            G = self.rewards[t] + gamma * G
        self.rewards[self.first] = G

    @in_range
    def pop(self) -> tuple[int, int, float]:
        """The earliest visit's state, action and return."""
        t = self.first
        self.first += 1
        return int(self.pairs[t]) >> 32, int(self.pairs[t]) & 0xFFFFFFFF, float(self.rewards[t])

    def states(self) -> Ints:
        return self.pairs[self.first : self.stop] >> 32

    def reset(self) -> None:
        self.first = self.stop = 0

    end_episode = reset

    def follow(self, old: Self, edit: Edit) -> None:
        if not edit.resized:
            super().follow(old, edit)

    def make_room(self, steps: int) -> None:
        if self.stop + steps > len(self.rewards):
            self._resize(2 * len(self) + steps)

    def trim(self) -> None:
        self._resize(len(self))

    def _resize(self, size: int) -> None:
        waiting = slice(self.first, self.stop)
        self.pairs = resized(self.pairs[waiting], size)
        self.rewards = resized(self.rewards[waiting], size)
        self.first, self.stop = 0, len(self)


class LastVisits(Visits):
    """For a method that updates a visit as soon as n rewards have followed it."""

    settings = ("n",)

    n: int

    def tune(self, settings: Settings) -> None:
        self.n = settings.n

    def cost(self, max_steps: int) -> int:
        return self.n if self.n < max_steps else 0
