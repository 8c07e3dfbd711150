"""A table of transitions, as people save it."""

import re
from collections.abc import Sequence

import numpy as np

from tdtui.arrays import Ints
from tdtui.errors import BadInput, unknown
from tdtui.spreadsheet import TITLE_LINES, check_spellings, find_header, read_rows, read_truth
from tdtui.text import NUMBER, read_number
from tdtui.worlds.transitions import BadRow, Columns, define
from tdtui.worlds.world import MAX_STATES, Definition, check_size

COLUMNS = {
    "from": ["state", "s", "from state", "state from", "idstatefrom", "current state", "source"],
    "action": ["a", "idaction", "act", "move"],
    "to": [
        *["next state", "s'", "s2", "sp", "s next", "next s", "s prime", "next", "state'"],
        *["to state", "state to", "idstateto", "new state", "destination", "target", "successor"],
    ],
    "probability": ["p", "prob", "pr", "chance", "transition probability", "transition prob"],
    "reward": ["r", "rew", "rewards", "expected reward", "payoff"],
    "terminated": ["done", "terminal", "is terminal", "ends"],
}
NEEDED = ["from", "to", "reward"]
WHOLE = re.compile(r"(-?\d{1,15})(?:\.0*)?")


def is_a_table(text: str) -> bool:
    header = find_header(text[: 2000 * TITLE_LINES].splitlines(), COLUMNS)
    names = COLUMNS.keys() & header.names if header else set()
    return len(names) > 2 or bool(names & {"to", "probability"})


def definition_of(text: str, name: str, start: str | None) -> Definition:
    has, rows = read_rows(text, COLUMNS, NEEDED)
    states: dict[str, int] = {}
    actions: dict[str, int] = {}
    lines: list[int] = []
    numbers: list[float] = []  # row after row
    for line, (state, action, to, probability, reward, ends) in rows:
        try:
            if not (state and to and (action or "action" not in has)):
                raise BadInput("it lacks a state or an action")
            numbers += (
                states.setdefault(state, len(states)),
                actions.setdefault(action or "go", len(actions)),
                states.setdefault(to, len(states)),
                _chance(probability) if "probability" in has else 1.0,
                read_number(reward, "a reward"),
                read_truth(ends),
            )
        except BadInput as error:
            raise BadInput(f"line {line}: {error}") from None
        lines.append(line)
        if len(states) > 2 * MAX_STATES:
            raise BadInput(f"the table has more than {MAX_STATES:,} states, which is the limit")
    if not lines:
        raise BadInput("the table has a header, but no rows")

    state_names, state_number = _numbered(list(states), "state")
    action_names, action_number = _numbered(list(actions), "action")
    check_size(len(state_names))
    cells = np.array(numbers, np.float64).reshape(-1, len(COLUMNS)).T
    state, action, to = cells[:3].astype(int)
    columns = Columns(
        state_number[state],
        action_number[action],
        state_number[to],
        cells[3],
        cells[4],
        cells[5] > 0,
    )
    first = int(columns.state[0]) if start is None else _find(start, state_names)
    try:
        return define(name, columns, state_names, action_names, first)
    except BadRow as error:
        raise BadInput(f"line {lines[error.row]}: {error}") from None


def _chance(typed: str) -> float:
    """As 0.25, 25% or 1/4."""
    share, _, whole = typed.replace("%", "/100").partition("/")
    if not (whole and NUMBER.fullmatch(share.strip())):
        return read_number(typed, "a probability")
    divisor = read_number(whole.strip(), "a probability")
    return read_number(share.strip(), "a probability") / divisor if divisor else np.nan


def _numbered(typed: list[str], kind: str) -> tuple[list[str], Ints]:
    """The names in order, and the place among them of each that was typed."""
    whole = [WHOLE.fullmatch(name) for name in typed]
    if not all(whole):
        check_spellings(typed, kind)
        return typed, np.arange(len(typed))
    values, places = np.unique([int(match[1]) for match in whole if match], return_inverse=True)
    return list(map(str, values.tolist())), places


def _find(start: str, names: Sequence[str]) -> int:
    if start not in names:
        raise unknown("start", start, names[:1000])
    return names.index(start)
