"""The policy π whose values a prediction method learns, and the behaviour b if another acts."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.part import Edit, Part
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.tables import Rows
from tdtui.planning.given_policy import chances_of
from tdtui.settings import Settings
from tdtui.worlds.world import World


class FixedPolicy(Part):
    rows: Rows
    chances: Floats  # π(a | s), for each pair
    behaviour: Floats  # b(a | s); empty where π itself acts

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.rows = Rows(world)
        self.chances, self.behaviour = np.zeros(world.pairs), np.zeros(0)
        self.is_given = False

    def choose(self, s: int, random: Random) -> int:
        return draw(self.rows.of(self.chances, s), random)

    def behave(self, s: int, random: Random) -> int:
        return draw(self.rows.of(self.acting(), s), random)

    def acting(self) -> Floats:
        return self.behaviour if len(self.behaviour) else self.chances

    def ratio(self, s: int, a: int) -> float:
        """ρ = π(a | s) / b(a | s), the importance-sampling ratio of section 5.5."""
        if len(self.behaviour) == 0:
            return 1.0
        pair = self.rows.start(s) + a
        b = float(self.behaviour[pair])
        return float(self.chances[pair]) / b if b > 0 else 0.0  # only a driver takes that one

    def adopt(self, settings: Settings) -> None:
        """Take up the policies that are given. With none, it keeps the one that it has."""
        self.is_given, self.behaviour = settings.gives_a_policy, np.zeros(0)
        if self.is_given or not self.chances.any():
            self.chances = chances_of(settings.policy, self.world, settings.gamma).copy()
        if settings.is_off_policy:
            self.behaviour = chances_of(settings.behaviour, self.world, settings.gamma).copy()

    def follow(self, old: Self, edit: Edit) -> None:
        if not self.is_given:
            self.chances[edit.pairs_now] = old.chances[edit.pairs_were]


@in_range
def draw(chances: Floats, random: Random) -> int:
    action = 0
    if len(chances) > 1:
        u = random.uniform()
        for a in range(len(chances) - 1):  # count the actions whose chances u reaches past
            u -= chances[a]
            action += int(u >= 0)
    return action
