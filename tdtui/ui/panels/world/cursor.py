"""Pointing at states, by key and by mouse."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from tdtui.worlds.grid import MOVES
from tdtui.worlds.world import World

LONGEST_CHAIN = 21


class Lanes(NamedTuple):
    """A part of the screen that belongs to one learner."""

    lane: int


class States(NamedTuple):
    """A part of the screen that shows states."""

    at: Callable[[int, int], int]  # the state at a position on the screen


def moved(world: World, state: int, direction: str) -> int:
    down, across = MOVES[direction]
    board = world.board
    if board is None:
        order = [s for s in chain(world) if world.live[s]] or range(world.states)
        place = order.index(state) if state in order else 0
        return order[min(max(place + down + across, 0), len(order) - 1)]
    (row, column), sheet = board.place(state), state % board.depth
    rows, columns = board.shown()
    if board.axes and column + across not in columns and 0 <= sheet + across < board.depth:
        sheet, column, across = sheet + across, columns[0 if across > 0 else -1], 0
    row = min(max(row + down, rows[0]), rows[-1])
    return board.state(row, min(max(column + across, columns[0]), columns[-1]), sheet)


def chain(world: World) -> list[int]:
    """The states from left to right, if a small world can be drawn as one line of them.

    A terminal state may stand at both ends.
    """
    if world.model is None or world.board or world.states > LONGEST_CHAIN:
        return []
    return _chain(world)


@lru_cache(maxsize=4)
def _chain(world: World) -> list[int]:
    live = [state for state in range(world.states) if world.live[state]]
    linked = {
        s: [t for t in live if t != s and (t in onward(world, s) or s in onward(world, t))]
        for s in live
    }
    ends = [s for s in live if len(linked[s]) <= 1]
    loops = any(state in onward(world, state) for state in live)
    if loops or not ends or any(len(others) > 2 for others in linked.values()):
        return []
    line = ends[:1]
    while following := [s for s in linked[line[-1]] if s not in line]:
        line += following
    if any(onward(world, line[i]).get(line[i + 1]) == ["left"] for i in range(len(line) - 1)):
        line.reverse()
    exits = [[t for t in onward(world, s) if t not in live] for s in line]
    left, right = (exits[0], exits[-1]) if line[1:] else (exits[0][1:], exits[0][:1])
    if len(line) < len(live) or any(exits[1:-1]) or left[1:] or right[1:]:
        return []
    return left + line + right


def onward(world: World, state: int) -> dict[int, list[str]]:
    """Each state that can follow this one, with the actions that can lead there."""
    assert world.model
    following: dict[int, list[str]] = {}
    for pair, name in enumerate(world.actions[state], start=world.first[state]):
        for to in {int(world.model.next_state[o]) for o in world.model.outcomes(pair)}:
            following.setdefault(to, []).append(name)
    return following
