"""Where a policy leads from the start: its likeliest way to the goal, or where it fails."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from tdtui.arrays import Floats
from tdtui.worlds.world import FELL, GUST, LULL, SLIPPED, World

LONGEST = 2000
GOAL_REACHED, FALLEN = -1, -2  # in place of a next state
Ending = Literal["goal", "fall", "circle", "tie", "far"]


class Path(NamedTuple):
    moves: dict[int, int]  # the action taken in each state, in order
    ending: Ending


def follow(world: World, pair_of: Callable[[int], int | None], start: int | None = None) -> Path:
    model = world.model
    assert model is not None

    def likelihood(outcome: int) -> tuple[float, bool]:
        as_intended = not model.events[outcome] & (SLIPPED | LULL | GUST)
        return round(model.probability.item(outcome), 9), as_intended

    def result(outcome: int) -> int:
        if model.events[outcome] & FELL:
            return FALLEN
        return GOAL_REACHED if model.terminated[outcome] else int(model.next_state[outcome])

    # Depth first, so that an unlucky turn is followed only when the likelier ones lead nowhere.
    first = int(model.starts[0]) if start is None else start
    came_from: dict[int, tuple[int, int] | None] = {}
    waiting: list[tuple[int, tuple[int, int] | None]] = [(first, None)]
    likeliest = None

    def path(last: tuple[int, int] | None, ending: Ending) -> Path:
        moves = []
        while last:
            moves.append(last)
            last = came_from[last[0]]
        return Path(dict(reversed(moves)), ending)

    while waiting:
        state, arrival = waiting.pop()
        if state == GOAL_REACHED:
            return path(arrival, "goal")
        if state == FALLEN or state in came_from:
            likeliest = likeliest or path(arrival, "fall" if state == FALLEN else "circle")
        elif len(came_from) == LONGEST:
            return likeliest or path(arrival, "far")
        elif (pair := pair_of(state)) is None:
            likeliest = likeliest or path(arrival, "tie")
        else:
            came_from[state] = arrival
            move = state, pair - int(world.first[state])
            outcomes = sorted(model.outcomes(pair)[:16], key=likelihood)
            waiting += [(result(outcome), move) for outcome in outcomes]
    assert likeliest
    return likeliest


def greedy_path(world: World, q: Floats, start: int | None = None) -> Path:
    """It stops where all actions are tied, since nothing has been learned there."""

    def pair_of(state: int) -> int | None:
        row = q[world.row(state)].tolist()
        if len(row) > 1 and max(row) == min(row):
            return None
        return int(world.first[state]) + int(row.index(max(row)))

    return follow(world, pair_of, start)
