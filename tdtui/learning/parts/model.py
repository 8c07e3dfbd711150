"""Model(S, A), section 8.2: what each pair led to when it was last taken."""

from typing import Self

import numpy as np

from tdtui.arrays import Floats, Ints, spans
from tdtui.compiler.fields import in_range
from tdtui.learning.parts.part import Edit, Part
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.tables import Rows
from tdtui.settings import Settings
from tdtui.worlds.world import NONE, World

TERMINAL = -2  # in place of a next state
NOTED = 64  # of the states that were drawn since the last real step; a power of 2


class Model(Part):
    settings = ("planning",)

    planning: int  # how many remembered steps are drawn after each real one
    rows: Rows
    reward: Floats
    next_state: Ints
    seen: Ints  # the states acted in: the first `seen_count` of these
    seen_count: int
    tried: Ints  # in each state's row, the actions taken: the first `tried_count[s]`
    tried_count: Ints
    drawn: Ints
    draws: int

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.rows = Rows(world)
        self.reward = np.zeros(world.pairs)
        self.next_state = np.zeros(world.pairs, np.int32)
        self.seen = np.zeros(world.states, np.int32)
        self.tried = np.zeros(world.pairs, np.int32)
        self.tried_count = np.zeros(world.states, np.int32)
        self.drawn = np.zeros(NOTED, np.int32)
        self.reset()

    @in_range
    def remember(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> None:
        row = self.rows.start(s)
        if self.tried_count[s] == 0:
            self.seen[self.seen_count] = s
            self.seen_count += 1
        if self.next_state[row + a] == NONE:
            self.tried[row + self.tried_count[s]] = a
            self.tried_count[s] += 1
        self.reward[row + a] = r
        self.next_state[row + a] = TERMINAL if terminated else s_next
        self.draws = 0

    @in_range
    def draw(self, random: Random) -> tuple[int, int, float, int, bool]:
        """A state that was acted in, an action that was taken there, and what came of it."""
        s = int(self.seen[random.below(self.seen_count)])
        row = self.rows.start(s)
        a = int(self.tried[row + random.below(self.tried_count[s])])
        self.drawn[self.draws & (NOTED - 1)] = s
        self.draws += 1
        s_next = int(self.next_state[row + a])
        return s, a, self.reward[row + a], s_next, s_next == TERMINAL

    def reset(self) -> None:
        self.seen_count = self.draws = 0
        self.tried_count[:] = 0
        self.next_state[:] = NONE

    def tune(self, settings: Settings) -> None:
        self.planning = settings.planning

    def cost(self, max_steps: int) -> int:
        return self.planning

    def follow(self, old: Self, edit: Edit) -> None:
        """Its memories stay, even those that the edit has made false: only a real step can tell."""
        seen = old.seen[: old.seen_count]
        seen = seen[edit.renumbered[seen] != NONE]
        seen = seen[
            np.diff(old.world.first)[seen] == np.diff(self.world.first)[edit.renumbered[seen]]
        ]
        states = seen.repeat(old.tried_count[seen])
        actions = old.tried[spans(old.world.first[seen], old.tried_count[seen])]
        was = old.world.first[states] + actions
        renumbered = np.append(edit.renumbered, [TERMINAL, NONE])  # so these stay as they are
        kept = renumbered[old.next_state[was]] != NONE
        states, actions, was = edit.renumbered[states[kept]], actions[kept], was[kept]

        now = self.world.first[states] + actions
        self.reward[now] = old.reward[was]
        self.next_state[now] = renumbered[old.next_state[was]]
        self.tried_count[:] = np.bincount(states, minlength=self.world.states)
        seen = edit.renumbered[seen][self.tried_count[edit.renumbered[seen]] > 0]
        self.tried[spans(self.world.first[seen], self.tried_count[seen])] = actions
        self.seen[: len(seen)], self.seen_count = seen, len(seen)
