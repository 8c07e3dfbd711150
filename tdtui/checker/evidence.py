"""What the learner's code was seen to do. It passes between two processes as JSON."""

from typing import Literal

from msgspec import Struct

from tdtui.learning.environment import Transition

Kind = Literal["q", "two", "v"]  # one table of action values, two of them, or state values
KINDS: dict[str, Kind] = {
    "sarsa": "q",
    "q-learning": "q",
    "expected-sarsa": "q",
    "double-q": "two",
    "td0": "v",
}
STATES = 4  # of every probe
IDLE = STATES - 1  # a state whose values stay 0 under every mistake
TIME_LIMIT = 10  # seconds for all of the learner's code


class Trial(Struct):
    """One call of a whole loop."""

    actions: int
    alpha: float
    gamma: float
    epsilon: float
    steps: list[Transition]
    tables: list[list[float | None]]  # as returned, each flat; None where it was NaN or ∞


class Call(Struct):
    """One call of a `target` function."""

    reward: float
    next_q: list[float]
    other_q: list[float]
    next_v: float
    next_action: int
    terminated: bool
    truncated: bool
    gamma: float
    epsilon: float
    result: float | None = None


class Fault(Struct):
    name: str
    message: str


class Evidence(Struct):
    kind: Kind = "q"
    trials: list[Trial] = []
    bandits: dict[str, Trial] = {}
    calls: list[Call] = []
    fault: Fault | None = None  # that ended the testing
    timed_out: bool = False
    bad_input: str = ""
