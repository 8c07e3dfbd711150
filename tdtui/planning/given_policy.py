"""A policy that the user gives, as π(a | s) for each pair: from a word, arrows or JSON."""

import re
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from tdtui.accepting import Policies, PolicyText
from tdtui.arrays import Floats, per_row
from tdtui.background import interruptibly
from tdtui.errors import BadInput, naming, unknown
from tdtui.text import read_text
from tdtui.worlds.mdp import ROUNDING
from tdtui.worlds.world import World

SPELLINGS = {
    "up": "^↑▲u",
    "right": ">→▶r",
    "down": "v↓▼d",
    "left": "<←◀l",
    "up-right": "↗",
    "down-right": "↘",
    "down-left": "↙",
    "up-left": "↖",
    "stay": "○",
}
MOVE_OF = {sign: move for move, signs in SPELLINGS.items() for sign in (*signs, move)}


def loaded(policy: str | PolicyText) -> str | PolicyText:
    """With a path replaced by what its file holds. Only a path that the user typed comes here."""
    if isinstance(policy, PolicyText) or policy in Policies.words:
        return policy
    path = Path(policy).expanduser()
    if not path.suffix and not path.is_file():
        raise unknown("policy", policy, Policies.words, "give random, optimal or a file")
    return PolicyText(policy, read_text(path))


def chances_of(policy: str | PolicyText, world: World, gamma: float) -> Floats:
    if isinstance(policy, PolicyText):
        return _from_text(policy, world)
    if policy not in Policies.words:
        raise BadInput(f"only you can name a policy's file: give {policy[:60]} with --policy")
    return _optimal(world, gamma) if policy == "optimal" else evenly_random(world)


def evenly_random(world: World) -> Floats:
    counts = np.diff(world.first)
    return np.asarray(1 / counts.repeat(counts))


def check_coverage(pi: Floats, behaviour: Floats, world: World) -> None:
    """No weighting can make up for a step that is never seen."""
    missed = (pi > 0) & (behaviour == 0) & world.reached_by(behaviour > 0)[world.state_of_pair]
    for pair in np.flatnonzero(missed)[:1]:
        state = int(world.state_of_pair[pair])
        action = world.actions[state][pair - world.first[state]]
        raise BadInput(
            f"the behaviour never takes {action} in {world.state_name(state)}, and the policy "
            "does, so its values cannot be learned; use a behaviour that covers it, such as random"
        )


def as_text(pi: Floats, world: World) -> str:
    """Arrows if they can say it all, and else JSON."""
    board, counts = world.board, np.diff(world.first)
    largest = per_row(np.maximum, pi, world.first)
    is_even = np.isclose(largest * counts, 1)
    has_arrows = board and board.depth == 1 and world.action_names - {"exit"} <= SPELLINGS.keys()
    if not (board and has_arrows and (is_even | (largest == 1)).all()):
        return msgspec.json.encode(world.split(pi)).decode() + "\n"
    cells = np.full((board.height, board.width), ".")
    for pair in np.flatnonzero((pi == 1) & ~is_even[world.state_of_pair]).tolist():
        state = int(world.state_of_pair[pair])
        cells.flat[state] = SPELLINGS[world.actions[state][pair - world.first[state]]][0]
    return "".join("".join(row) + "\n" for row in cells.tolist())


@lru_cache(maxsize=4)
def _optimal(world: World, gamma: float) -> Floats:
    from tdtui.planning import exact  # SciPy would slow the launch

    route = interruptibly(lambda report: exact.solve(world, gamma, report=report)).route
    pi = np.where(world.live[world.state_of_pair], 0.0, evenly_random(world))
    pi[route[world.live]] = 1.0
    return pi


@lru_cache(maxsize=8)
def _from_text(policy: PolicyText, world: World) -> Floats:
    is_json = policy.name.lower().endswith(".json") or re.match(r"\s*[\[{]", policy.text)
    with naming(policy.name):
        return _from_json(policy.text, world) if is_json else _from_arrows(policy.text, world)


def _from_arrows(text: str, world: World) -> Floats:
    board = world.board
    if board is None or board.depth > 1:
        raise BadInput(
            f"arrows are for a plain grid; for {world.name}, give a .json file with a row of "
            "chances for each state"
        )
    lines = [line for line in text.lower().splitlines() if line.strip(',;\t" ')]
    lines = [line for line in lines if not line.startswith("sep=")]
    if len(lines) != board.height:
        raise BadInput(f"it has {len(lines)} rows, but the map has {board.height}")
    pi, first = evenly_random(world), world.first.tolist()
    for row, line in enumerate(lines):
        with naming(f"row {row + 1}"):
            for state, cell in enumerate(_cells(line, board.width), start=row * board.width):
                move, names = MOVE_OF.get(cell), world.actions[state]
                if move in names:
                    pi[first[state] : first[state + 1]] = 0.0
                    pi[first[state] + names.index(move)] = 1.0
                elif move and len(names) > 1:
                    raise BadInput(f"{world.name} has no move {move}")
    return pi


def _cells(line: str, width: int) -> list[str]:
    """Separated, or run together."""
    fields = [field.strip('" ') for field in re.split(r"[,;\t|]", line.strip("| "))]
    while len(fields) > width and not fields[-1]:
        fields.pop()
    for cells in (fields, line.split(), list(line.strip()), list(line)):
        if len(cells) == width:
            return cells
    found = max(fields, line.split(), key=len)
    count = len(found) if found[1:] else len(line.strip())
    raise BadInput(f"it has {count} cells, but the map has {width}; write . where any move will do")


def _from_json(text: str, world: World) -> Floats:
    try:
        rows = msgspec.json.decode(text)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"not valid JSON: {error}") from None
    if isinstance(rows, dict):
        numbers = {str(state): state for state in range(world.states)}
        numbers |= {world.state_name(state): state for state in range(world.states)}
        for name in rows.keys() - numbers.keys():
            raise unknown("state", name, numbers)
        by_state = {numbers[name]: row for name, row in rows.items()}
        rows = [by_state.get(state) for state in range(world.states)]
    if not isinstance(rows, list) or len(rows) != world.states:
        found = f"{len(rows):,} rows" if isinstance(rows, list) else "no list"
        raise BadInput(f"it has {found}, but needs a row for each of {world.states:,} states")
    pi = evenly_random(world)
    for state in np.flatnonzero(world.live & (np.diff(world.first) > 1)).tolist():
        if rows[state] is not None:
            numbers = world.columns[world.row(state)].tolist()
            with naming(f"state {world.state_name(state)}"):
                pi[world.row(state)] = _chances(rows[state], list(world.actions[state]), numbers)
    return pi


def _chances(row: Any, actions: list[str], numbers: list[int]) -> list[float]:
    """From a row of them, or from one action by its name or number."""
    if isinstance(row, int) and row in numbers:
        row = actions[numbers.index(row)]
    if isinstance(row, str):
        row = {row: 1}
    if isinstance(row, dict):
        for name in row.keys() - set(actions):
            raise unknown("action", name, actions)
        row = [row.get(name, 0) for name in actions]
    is_row = isinstance(row, list) and len(row) == len(actions)
    if not (is_row and all(isinstance(p, int | float) and 0 <= p <= 1 for p in row)):
        raise BadInput(f"expected {len(actions)} chances from 0 to 1, but found {row!r:.40}")
    total = sum(row)
    if abs(total - 1) > ROUNDING:
        raise BadInput(f"its chances add up to {total:g}, not 1")
    return [chance / total for chance in row]
