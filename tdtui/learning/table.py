"""A number for each state–action pair."""

from typing import Final

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.compiler.fields import Compilable
from tdtui.worlds.world import World


class Rows(Compilable):
    """Where each state's row lies in a flat array."""

    first: Final[Ints]
    width: Final[int]  # of every row, or 0 if they differ

    def __init__(self, world: World) -> None:
        self.first = world.first
        self.width = world.width

    def pair(self, state: int, action: int) -> int:
        return (state * self.width if self.width else int(self.first[state])) + action


class Table(Rows):
    """`table[s][a]` reads and writes the entry for action a in state s."""

    values: Floats

    def __init__(self, world: World) -> None:
        super().__init__(world)
        self.values = np.zeros(world.pairs)

    def __getitem__(self, state: int) -> Floats:
        if self.width:
            return self.values[state * self.width : state * self.width + self.width]
        return self.values[self.first[state] : self.first[state + 1]]
