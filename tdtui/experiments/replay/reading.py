"""Given transitions and first values, from tables or from what `--trace` writes."""

from typing import NamedTuple

import msgspec

from tdtui.errors import BadInput, naming
from tdtui.spreadsheet import read_rows, read_truth
from tdtui.text import read_number

STATE, ACTION = ("s", "from"), ("a", "move")
STEP_COLUMNS = {
    "state": STATE,
    "action": ACTION,
    "reward": ("r",),
    "next_state": ("s'", "to", "next", "new_state", "s_next", "s_prime", "state'"),
    "next_action": ("a'", "new_action", "a_next", "a_prime", "action'"),
    "table": ("coin",),
    "terminated": ("done", "terminal"),
}
VALUE_COLUMNS = {"state": STATE, "action": ACTION, "value": ("q", "v", "q0", "v0"), "table": ()}
ENDS = {"terminal", "end", "done", "none", "null", "-", "–", "—"}  # unless a state has that name

# Example 6.1: the minutes that each leg took, and those that were expected still to go.
DRIVING_HOME = """state,reward,next_state
leaving office,5,reach car
reach car,15,exiting highway
exiting highway,10,behind truck
behind truck,10,home street
home street,3,
"""
EXPECTED_TO_GO = """state,value
leaving office,30
reach car,35
exiting highway,15
behind truck,10
home street,3
"""


class Step(NamedTuple):
    line: int
    state: str
    action: str
    reward: float
    next_state: str  # empty if it is terminal
    next_action: str = ""
    table: str = ""
    # Only a trace knows these.
    truncated: bool = False
    alpha: float | None = None
    epsilon: float | None = None
    rho: float | None = None
    next_actions: int | None = None  # how many the next state has


class FirstValue(NamedTuple):
    line: int
    state: str
    action: str
    value: float
    table: str


class Traced(msgspec.Struct):
    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool = False
    next_action: int | None = None
    picked: int | None = None
    table: int | None = None
    alpha: float | None = None
    epsilon: float | None = None
    rho: float | None = None
    next_actions: int | None = None


def read_steps(text: str) -> list[Step]:
    steps = _from_trace(text) if text.lstrip().startswith("{") else _from_table(text)
    if not steps:
        raise BadInput("there are no transitions under the header")
    return steps


def _from_table(text: str) -> list[Step]:
    steps = []
    _, rows = read_rows(text, STEP_COLUMNS, ["state", "reward", "next_state"])
    for line, (state, action, reward, next_state, next_action, table, ended) in rows:
        with naming(f"line {line}"):
            if not state:
                raise BadInput("it has no state")
            next_state = "" if read_truth(ended) else next_state
            number = read_number(reward, "a reward")
            steps.append(Step(line, state, action, number, next_state, next_action, table))
    states = {step.state for step in steps}
    return [
        step._replace(next_state="")
        if step.next_state.lower() in ENDS and step.next_state not in states
        else step
        for step in steps
    ]


def _from_trace(text: str) -> list[Step]:
    steps, decoder = [], msgspec.json.Decoder(Traced)
    for line, typed in enumerate(text.splitlines(), start=1):
        if not typed.strip():
            continue
        try:
            t = decoder.decode(typed)
        except msgspec.DecodeError as error:
            raise BadInput(f"line {line} is not a step of a trace: {error}") from None
        step = Step(
            line,
            state=str(t.state),
            action=str(t.action),
            reward=t.reward,
            next_state="" if t.terminated else str(t.next_state),
            next_action=_name(t.next_action) or _name(t.picked),
            table=_name(t.table),
            truncated=t.truncated,
            alpha=t.alpha,
            epsilon=t.epsilon,
            rho=t.rho,
            next_actions=t.next_actions,
        )
        steps.append(step)
    return steps


def _name(number: int | None) -> str:
    return "" if number is None else str(number)


def read_first_values(text: str) -> list[FirstValue]:
    values: dict[tuple[str, str, str], FirstValue] = {}
    _, rows = read_rows(text, VALUE_COLUMNS, ["state", "value"])
    for line, (state, action, value, table) in rows:
        with naming(f"line {line}"):
            if not state:
                raise BadInput("it has no state")
            if earlier := values.get((state, action, table)):
                raise BadInput(f"line {earlier.line} has already given this value")
            number = read_number(value, "a value")
            values[state, action, table] = FirstValue(line, state, action, number, table)
    return list(values.values())


def table_numbers(typed: set[str]) -> dict[str, int]:
    """0 or 1 for each name. They count from 0, as in a trace, unless a 2 is among them."""
    names = ("1", "2") if "2" in typed else ("0", "1")
    known = {names[0]: 0, "q1": 0, "q₁": 0, "a": 0, names[1]: 1, "q2": 1, "q₂": 1, "b": 1}
    for name in typed - {""}:
        if name.lower() not in known:
            raise BadInput(
                f"the tables are 0 and 1, or 1 and 2, or A and B; {name[:40]!r} is neither"
            )
    return {name: known[name.lower()] for name in typed - {""}}
