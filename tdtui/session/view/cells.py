"""What has been learned about the states in view. Its size follows the screen, not the world."""

from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats, Ints, offsets, per_row, spans
from tdtui.worlds.world import World

WHOLE = 1000  # a world with no more states than this is copied whole


class Tables(NamedTuple):
    """A source's own, whole and flat."""

    q: Floats
    policy: Callable[[Floats, Ints, Ints], Floats] | Floats  # chances, or how they follow from q
    visits: Ints
    v: Floats | None = None  # where it is not the largest of each row of q
    named: dict[str, Floats] = {}  # the action values to list, by their names in the book


class Cells:
    def __init__(self, world: World, tables: Tables, focus: int, extent: tuple[int, int]) -> None:
        """`extent` is how many rows and columns of a map the screen can show."""
        self.rows, self.columns = _window(world, focus, extent)
        states = _states(world, focus, self.rows, self.columns)
        counts = world.first[states + 1] - world.first[states]
        first = offsets(counts)
        pairs = spans(world.first[states], counts)
        self.q, self.visits = tables.q[pairs], tables.visits[states]
        self.tables = {name: table[pairs] for name, table in tables.named.items()}
        self.values = per_row(np.maximum, self.q, first) if tables.v is None else tables.v[states]
        if callable(tables.policy):
            self.pi, ranks = tables.policy(self.q, first, states), self.q
        else:
            self.pi = ranks = tables.policy[pairs]
        self.states, self._first = states, first
        self._favoured = (ranks == per_row(np.maximum, ranks, first).repeat(counts)).tobytes()

    def untouched(self, first_value: float | str) -> set[int]:
        """States that still have their first values. Random ones are never told apart."""
        tied = per_row(np.maximum, self.q, self._first) == per_row(np.minimum, self.q, self._first)
        unchanged = (self.visits == 0) if first_value == "random" else self.values == first_value
        return set(self.states[unchanged & tied].tolist())

    def row(self, state: int) -> slice:
        first, place = self._starts, self._place_of[state]
        return slice(first[place], first[place + 1])

    def favoured(self, state: int) -> list[int]:
        """The best actions or, for a fixed policy, the likeliest."""
        return _places(self._favoured[self.row(state)])

    def value(self, state: int) -> float:
        return float(self.values[self.states.searchsorted(state)])

    @cached_property
    def _place_of(self) -> dict[int, int]:
        return dict(zip(self.states.tolist(), range(len(self.states)), strict=True))

    @cached_property
    def _starts(self) -> list[int]:
        return list(self._first.tolist())


@lru_cache(maxsize=1024)
def _places(flags: bytes) -> list[int]:
    return [place for place, flag in enumerate(flags) if flag]


def _window(world: World, focus: int, extent: tuple[int, int]) -> tuple[range, range]:
    """The rows and columns near the focus. With no map, each state is a row."""
    board = world.board
    size, place = (
        ((board.height, board.width), board.place(focus))
        if board
        else ((world.states, 1), (focus, 0))
    )
    whole = world.states <= WHOLE
    rows, columns = (
        range(total)
        if whole or total <= 2 * near
        else range(total)[max(0, at - near) : at + near + 1]
        for total, at, near in zip(size, place, extent, strict=True)
    )
    return rows, columns


def _states(world: World, focus: int, rows: range, columns: range) -> Ints:
    board = world.board
    if board is None or world.states <= WHOLE:
        return np.arange(world.states) if board else np.array(rows)
    cells = np.array(rows)[:, None] * board.width + np.array(columns)
    return np.ravel(cells * board.depth + focus % board.depth)
