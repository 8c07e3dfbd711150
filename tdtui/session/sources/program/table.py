"""Our copy of a program's table of estimates, kept by place."""

from collections import Counter
from typing import Any

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.checker.live.moments import Learning
from tdtui.checker.situations import Situation
from tdtui.session.sources.program.atlas import Atlas
from tdtui.session.sources.program.places import Place, Terms
from tdtui.worlds.world import World

Entry = tuple[int, Place, int]  # which of two tables, the state, and the action


class TheirTable:
    def __init__(self, learning: Learning, terms: Terms, atlas: Atlas) -> None:
        self.learning, self.terms, self.atlas = learning, terms, atlas
        self.sides = 2 if terms.layout.tables else 1
        self.visits: Counter[Place] = Counter()
        self._entries: dict[Entry, float] = {}
        self._changed: set[Entry] = set()  # since the arrays were brought up to date
        self._visited: set[Place] = set()  # likewise
        self._arrays: tuple[World, Floats, Ints] | None = None
        self._loaded: set[int] = set()

    def row(self, side: int, place: Place) -> list[float]:
        first, actions = self.learning.reading.first_value, range(len(self.atlas.actions))
        return [self._entries.get((side, place, action), first) for action in actions]

    def set(self, side: int, place: Place, action: int, value: float) -> None:
        self._entries[side, place, action] = value
        self._changed.add((side, place, action))

    def visit(self, place: Place) -> None:
        self.visits[place] += 1
        self._visited.add(place)

    def see(self, s: Situation, after: Place | None) -> None:
        """The rows of S and S′, as the program had them just before this update."""
        self.load_first_values()
        if after is not None and not s.ends and self.terms.reading.fit:
            self._set_row(s.side, after, s.next_q)
            self._set_row(1 - s.side, after, s.other_q)
        self._set_row(s.side, self.terms.updated(s), s.row)

    def load_first_values(self) -> None:
        for side in self.learning.first_tables.keys() - self._loaded:
            self._loaded.add(side)
            if self.terms.keys_are_places:
                self._load(side, (), self.learning.first_tables[side])

    def arrays(self) -> tuple[Floats, Ints]:
        """The values by table, state and action, and the visits by state."""
        world, numbers = self.atlas.world, self.atlas.numbers
        if self._arrays is None or self._arrays[0] is not world:
            shape = self.sides, world.states, 1 if self.terms.layout.predicts else world.width
            values = np.full(shape, self.learning.reading.first_value, float)
            self._arrays = world, values, np.zeros(world.states, int)
            self._changed, self._visited = set(self._entries), set(self.visits)
        _, values, visits = self._arrays
        for side, place, action in self._changed:
            if place in numbers:
                values[side, numbers[place], action] = self._entries[side, place, action]
        for place in self._visited:
            visits[numbers[place]] = self.visits[place]
        self._changed, self._visited = set(), set()
        return values, visits

    def _set_row(self, side: int, place: Place, row: list[float]) -> None:
        for column, action in self.terms.action_of_column.items():
            if column < len(row):
                self.set(side, place, self.atlas.action(action), row[column])

    def _load(self, side: int, place: Place, values: Any) -> None:
        is_a_row = isinstance(values, list) and all(isinstance(x, int | float) for x in values)
        if self.terms.layout.predicts and isinstance(values, int | float):
            self.set(side, place, 0, values)
        elif is_a_row and not self.terms.layout.predicts:
            if len(values) == len(self.terms.action_of_column):
                self._set_row(side, place, values)
        elif isinstance(values, list):
            for index, inner in enumerate(values):
                self._load(side, (*place, index), inner)
