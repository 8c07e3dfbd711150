"""The policy π whose values a prediction method learns."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.part import Edit, Part
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.tables import Rows, copy_states
from tdtui.settings import Settings
from tdtui.worlds.world import World


class FixedPolicy(Part):
    rows: Rows
    chances: Floats  # π(a | s), for each pair

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.rows = Rows(world)
        self.chances = np.zeros(world.pairs)

    @in_range
    def choose(self, s: int, random: Random) -> int:
        pi = self.rows.of(self.chances, s)
        action = 0
        if len(pi) > 1:
            u = random.uniform()
            for a in range(len(pi) - 1):  # count the actions whose chances u reaches past
                u -= pi[a]
                action += int(u >= 0)
        return action

    def make_even(self) -> None:
        counts = np.diff(self.world.first)
        self.chances = 1 / counts.repeat(counts)

    def follow(self, old: Self, edit: Edit) -> None:
        copy_states(old.chances, self.chances, self.world.width, edit)
