"""Where a policy leads from the start, if each move turns out the likeliest way."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tdtui.arrays import Floats
from tdtui.worlds.world import FELL, GUST, LULL, SLIPPED, World

LONGEST = 2000


class Path(NamedTuple):
    moves: dict[int, int]  # the action taken in each state, in order
    ending: Literal["goal", "fall", "circle", "tie", "far"]


def follow(world: World, pair_of: Callable[[int], int | None], start: int | None = None) -> Path:
    model = world.model
    assert model is not None

    def likelihood(outcome: int) -> tuple[float, bool]:
        as_intended = not model.events[outcome] & (SLIPPED | LULL | GUST)
        return round(model.probability.item(outcome), 9), as_intended

    state = int(model.starts[0]) if start is None else start
    moves: dict[int, int] = {}
    while state not in moves:
        if len(moves) == LONGEST:
            return Path(moves, "far")
        if (pair := pair_of(state)) is None:
            return Path(moves, "tie")
        moves[state] = pair - int(world.first[state])
        outcomes = model.outcomes(pair)
        outcome = max(outcomes[:64], key=likelihood) if len(outcomes) > 1 else outcomes[0]
        if model.events[outcome] & FELL:
            return Path(moves, "fall")
        if model.terminated[outcome]:
            return Path(moves, "goal")
        state = int(model.next_state[outcome])
    return Path(moves, "circle")


def greedy_path(world: World, q: Floats, start: int | None = None) -> Path:
    """It stops where all actions are tied, since nothing has been learned there."""

    def pair_of(state: int) -> int | None:
        row = q[world.row(state)].tolist()
        if len(row) > 1 and max(row) == min(row):
            return None
        return int(world.first[state]) + int(row.index(max(row)))

    return follow(world, pair_of, start)
