"""The tables of estimates: `Q[s][a]` and `V[s]`."""

from typing import Final, Self

import numpy as np

from tdtui.arrays import Bools, Floats, Ints, resized
from tdtui.compiler.fields import Compilable, check_index, in_range, window
from tdtui.learning.parts.part import Edit, Part
from tdtui.learning.parts.random import Random
from tdtui.learning.update import Update
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, World


class Rows(Compilable):
    """Where each state's row lies in a flat array that has a number for each pair."""

    has_state = False

    states: int
    first: Final[Ints]
    width: Final[int]  # of every row, or 0 if they differ

    def __init__(self, world: World) -> None:
        self.states = world.states
        self.first = world.first
        self.width = world.width

    @in_range
    def start(self, s: int) -> int:
        return s * self.width if self.width else int(self.first[s])

    @in_range
    def of(self, values: Floats, s: int) -> Floats:
        check_index(s, self.states)
        if self.width:
            return window(values, s * self.width, self.width)
        return window(values, int(self.first[s]), int(self.first[s + 1] - self.first[s]))


class Table(Part):
    values: Floats  # flat; a place in it is an *entry*
    updates: Floats  # how many each entry has had; empty unless the step size depends on that
    live: Final[Bools]
    q0: float
    random_q0: bool

    def __init__(self, world: World, settings: Settings, entries: int) -> None:
        self.values = np.zeros(entries)
        self.updates = np.zeros(0)
        self.live = world.live
        super().__init__(world, settings)

    def entry(self, s: int, a: int) -> int:
        raise NotImplementedError

    def row(self, s: int) -> Floats:
        """The entries of one state."""
        raise NotImplementedError

    @in_range
    def fill(self, random: Random) -> None:
        """With first values. A state that the agent never acts in is worth 0."""
        self.values[:] = self.q0
        for s in range(len(self.live)):
            if not self.live[s]:
                self.row(s)[:] = 0.0
            elif self.random_q0:
                row = self.row(s)
                for a in range(len(row)):
                    row[a] = random.uniform()

    def tune(self, settings: Settings) -> None:
        self.random_q0 = settings.q0 == "random"
        self.q0 = 0.0 if settings.q0 == "random" else settings.q0

    def count_updates(self, wanted: bool) -> None:
        self.updates = resized(self.updates, len(self.values) if wanted else 0)

    def reset(self) -> None:
        self.updates[:] = 0

    def arrays(self) -> list[Floats]:
        """All that is kept for each entry."""
        return [self.values, self.updates] if len(self.updates) else [self.values]

    def follow(self, old: Self, edit: Edit) -> None:
        were, now = self.entries_in(edit)
        for before, after in zip(old.arrays(), self.arrays(), strict=True):
            after[now] = before[were]

    def entries_in(self, edit: Edit) -> tuple[Ints, Ints]:
        """Those that outlast it: their numbers before, and after."""
        raise NotImplementedError


class ActionValues(Table):
    rows: Rows

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings, world.pairs)
        self.rows = Rows(world)

    def __getitem__(self, s: int) -> Floats:
        return self.rows.of(self.values, s)

    def row(self, s: int) -> Floats:
        return self[s]

    def entry(self, s: int, a: int) -> int:
        return self.rows.start(s) + a

    def entries_in(self, edit: Edit) -> tuple[Ints, Ints]:
        return edit.pairs_were, edit.pairs_now

    @in_range
    def record(
        self,
        s: int,
        a: int,
        old: float,
        q_next: float,
        target: float,
        alpha: float,
        a_next: int = NONE,
        rewards: int = 1,
        trace: float = 1.0,
        table: int = 0,
    ) -> Update:
        """Of the update that has just been made."""
        new = self.values[self.entry(s, a)]
        return Update(s, a, old, q_next, target, alpha, new, a_next, rewards, trace, table, 1.0)


class StateValues(Table):
    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings, world.states)

    def __getitem__(self, s: int) -> float:
        return float(self.values[s])

    def __setitem__(self, s: int, value: float) -> None:
        self.values[s] = value

    def row(self, s: int) -> Floats:
        return window(self.values, s, 1)

    def entry(self, s: int, a: int) -> int:
        return s

    def entries_in(self, edit: Edit) -> tuple[Ints, Ints]:
        return edit.was, edit.now

    def record(
        self,
        s: int,
        old: float,
        v_next: float,
        target: float,
        alpha: float,
        rewards: int = 1,
        trace: float = 1.0,
        rho: float = 1.0,
    ) -> Update:
        """Of the update that has just been made."""
        return Update(s, NONE, old, v_next, target, alpha, self[s], NONE, rewards, trace, 0, rho)
