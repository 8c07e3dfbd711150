"""What has been learned about the states in view. Its size follows the screen, not the world."""

from typing import NamedTuple

import numpy as np

from tdtui.arrays import Floats, Ints, offsets, per_row
from tdtui.learning.policy import chances
from tdtui.session.sweeps import Sweeps
from tdtui.session.watched import Watched
from tdtui.worlds.world import World

WHOLE = 1000  # a world with no more states than this is copied whole


class Cell(NamedTuple):
    value: float
    q: list[float]
    chances: list[float]
    favoured: list[int]  # the best actions or, for a fixed policy, the likeliest
    visits: int


class Cells:
    def __init__(self, world: World, states: Ints, source: Watched | Sweeps) -> None:
        counts = world.first[states + 1] - world.first[states]
        first = offsets(counts)
        pairs = np.repeat(world.first[states] - first[:-1], counts) + np.arange(first[-1])
        self.tables: dict[str, Floats] = {}
        if isinstance(source, Sweeps):
            self.q, self.pi, self.values = source.q[pairs], source.pi[pairs], source.v[states]
            self.visits: Ints = source.changed[states].astype(int)
            self._ranks = self.pi
        else:
            agent = source.agent
            self.q, self.visits = agent.Q.values[pairs], source.visits[states]
            self.tables = {name: table[pairs] for name, table in agent.tables().items()}
            if agent.predicts:
                self.values = agent.V[states]
                self.pi = self._ranks = agent.policy.values[pairs]
            else:
                self.values = per_row(np.maximum, self.q, first)
                self.pi, self._ranks = chances(self.q, first, agent.epsilon), self.q
        self.states, self._first = states, first

    def untouched(self) -> set[int]:
        """States never visited, whose actions are all still tied."""
        spread = per_row(np.maximum, self.q, self._first) - per_row(np.minimum, self.q, self._first)
        return set(self.states[(self.visits == 0) & (spread == 0)].tolist())

    def row(self, state: int) -> slice:
        index = self.states.searchsorted(state)
        return slice(self._first[index], self._first[index + 1])

    def __getitem__(self, state: int) -> Cell:
        index, row = self.states.searchsorted(state), self.row(state)
        ranks = self._ranks[row].tolist()
        top = max(ranks, default=0)
        favoured = [action for action, rank in enumerate(ranks) if rank == top]
        q, pi = self.q[row].tolist(), self.pi[row].tolist()
        return Cell(float(self.values[index]), q, pi, favoured, int(self.visits[index]))


def near(world: World, focus: int, reach: tuple[int, int]) -> Ints:
    board, (rows, columns) = world.board, reach
    if world.states <= WHOLE:
        return np.arange(world.states)
    if board is None:
        return np.arange(max(0, focus - rows), min(world.states, focus + rows + 1))
    row, column = board.place(focus)
    down = np.arange(max(0, row - rows), min(board.height, row + rows + 1))
    across = np.arange(max(0, column - columns), min(board.width, column + columns + 1))
    return ((down[:, None] * board.width + across) * board.depth + focus % board.depth).ravel()
