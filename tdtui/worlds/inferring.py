"""A picture for a grid of someone else's, from how it behaves."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from tdtui.worlds.grid import MOVES

ROLES = {".": "floor", "S": "start", "G": "goal", "H": "hole"}
CLOSE = 0.1  # rewards that count as one


class Hop(NamedTuple):
    before: tuple[int, int]  # row and column
    action: Any
    after: tuple[int, int]


def names_of_moves(actions: Sequence[Any], hops: Iterable[Hop]) -> list[str]:
    """Each is named for the way that it mostly goes. Empty unless they all go their own."""
    ways: dict[Any, Counter[tuple[int, int]]] = defaultdict(Counter)
    for (row, column), action, (to_row, to_column) in hops:
        if (row, column) != (to_row, to_column):
            ways[action][to_row - row, to_column - column] += 1
    named = {way: name for name, way in MOVES.items()}
    names = [named.get(ways[a].most_common(1)[0][0], "") if ways[a] else "" for a in actions]
    return names if all(names) and len(set(names)) == len(names) else []


def width_of(moves: Iterable[tuple[int, int]]) -> int:
    """Of a grid whose states are numbered row by row: a step adds 1, or else the width.

    It is 1 for a line of states, and 0 if these moves show no grid.
    """
    pairs = {(before, after) for before, after in moves if before != after}
    strides = Counter(abs(after - before) for before, after in pairs)
    across = strides.pop(1, 0)
    if not strides:
        return 1 if across else 0
    [(width, down)] = strides.most_common(1)
    wraps = any(abs(a - b) == 1 and a // width != b // width for a, b in pairs)
    return width if across and not wraps and across + down > 0.5 * len(pairs) else 0


def rows_of(
    height: int, width: int, starts: Sequence[int], endings: Mapping[int, float]
) -> list[str]:
    """`endings` is what it pays to come to each terminal state."""
    tiles = ["."] * (height * width)
    if len(starts) == 1:
        tiles[starts[0]] = "S"
    best = max(endings.values(), default=0.0)
    all_alike = all(reward > best - CLOSE for reward in endings.values())
    for state, reward in endings.items():
        is_a_goal = reward > best - CLOSE and (reward > 0 or len(endings) == 1 or not all_alike)
        tiles[state] = "G" if is_a_goal else "H"
    return ["".join(tiles[row * width : (row + 1) * width]) for row in range(height)]
