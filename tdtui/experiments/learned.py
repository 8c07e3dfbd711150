"""A world's values and policy as data, ready to be printed, drawn or written as a table."""

from typing import NamedTuple

import numpy as np

from tdtui.arrays import Bools, Floats, per_row
from tdtui.worlds.world import World


class Learned(NamedTuple):
    world: World
    algo: str
    title: str
    v: Floats
    q: Floats | None  # flat
    favoured: Bools  # flat: the actions to show

    @classmethod
    def from_q(cls, world: World, algo: str, title: str, q: Floats) -> "Learned":
        v = per_row(np.maximum, q, world.first)
        return cls(world, algo, title, v, q, world.is_largest(q))

    @property
    def live(self) -> Bools:
        """The states to show values for."""
        return np.asarray(self.world.live & ~(self.world.likely_scenery & (self.v == 0)))

    def actions(self, state: int) -> list[str]:
        names, favoured = self.world.actions[state], self.favoured[self.world.row(state)]
        return [name for name, shown in zip(names, favoured, strict=True) if shown]

    def undecided(self, state: int) -> bool:
        return len(self.actions(state)) == len(self.world.actions[state]) > 1


class Named:
    """What the rows and columns of a result stand for."""

    world: World

    @property
    def states(self) -> list[str]:
        return self.world.state_names

    @property
    def actions(self) -> list[list[str | None]]:
        """`actions[state][action]`, as in `q`. It is None where the state lacks that action."""
        world = self.world
        names = np.full((world.states, world.columns.max() + 1), None)
        names[world.state_of_pair, world.columns] = [name for row in world.actions for name in row]
        return list(names.tolist())
