"""How the compiled loop asks a learner's function for a target.

The two share only a flat array, the *slate*: the loop writes the arguments there, and reads the
answer. Python gives that answer, unless the function could be compiled too.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from typing import Any, Final, Protocol

import numpy as np

from tdtui.arrays import Bools, Floats
from tdtui.compiler.outside import Outside, call_out
from tdtui.errors import BadInput
from tdtui.inside.functions import TARGET_PARAMETERS, row_of
from tdtui.learning.agent import Agent
from tdtui.worlds.world import World

TRIALS = 600

# The places on the slate.
REWARD, NEXT_V, NEXT_ACTION, TERMINATED, TRUNCATED, GAMMA, EPSILON, ACTIONS, TARGET = range(9)
ROWS = TARGET + 1  # next_q and then other_q, each with room for the most actions


class TargetFunction(Protocol):
    @property
    def function(self) -> Callable[..., Any]: ...
    @property
    def parameters(self) -> list[str]: ...
    def call(self, offered: dict[str, Any]) -> float: ...


class OwnTarget(Outside):
    """Calls the learner's function."""

    room: Final[int]  # for a row
    takes_q: Final[bool]
    takes_v: Final[bool]
    takes_action: Final[bool]
    live: Final[Bools]

    def __init__(self, rule: TargetFunction, world: World) -> None:
        self.rule, self.room, self.live = rule, world.most_actions, world.live
        super().__init__(ROWS + 2 * self.room)
        self.takes_q = "next_q" in rule.parameters or "other_q" in rule.parameters
        self.takes_v = "next_v" in rule.parameters
        self.takes_action = "next_action" in rule.parameters

    def write_rows(self, next_q: Floats, other_q: Floats) -> None:
        """A state with no actions has a row with one 0."""
        self.slate[ACTIONS] = max(1, len(next_q))
        self.slate[ROWS] = self.slate[ROWS + self.room] = 0
        for a in range(len(next_q)):
            self.slate[ROWS + a], self.slate[ROWS + self.room + a] = next_q[a], other_q[a]

    def work(self) -> None:
        arguments = arguments_on(self.slate.tolist(), self.room)
        offered = dict(zip(TARGET_PARAMETERS, arguments, strict=True))
        for name in {"next_q", "other_q"}.intersection(self.rule.parameters):
            offered[name] = row_of(offered[name])
        self.slate[TARGET] = self.rule.call(offered)


def arguments_on(slate: Any, room: int) -> tuple[Any, ...]:
    """In the order of TARGET_PARAMETERS."""
    actions = int(slate[ACTIONS])
    return (
        slate[REWARD],
        slate[ROWS : ROWS + actions],
        slate[ROWS + room : ROWS + room + actions],
        slate[NEXT_V],
        int(slate[NEXT_ACTION]),
        slate[TERMINATED] != 0,
        slate[TRUNCATED] != 0,
        slate[GAMMA],
        slate[EPSILON],
    )


class WithOwnTarget(Agent):
    own: OwnTarget

    def target(self, r: float, s_next: int, terminated: bool, truncated: bool, table: int) -> float:
        own, slate = self.own, self.own.slate
        slate[REWARD], slate[TERMINATED], slate[TRUNCATED] = r, terminated, truncated
        slate[GAMMA], slate[EPSILON] = self.gamma, self.exploration.at(s_next)
        if own.takes_q:  # an agent with one table gives that one for both
            own.write_rows(self.table(table)[s_next], self.table(1 - table)[s_next])
        if own.takes_v:
            slate[NEXT_V] = self.value(s_next) if own.live[s_next] else 0.0
        if own.takes_action:
            slate[NEXT_ACTION] = 0 if terminated else self.choose_next(s_next)
        call_out(own)
        return float(slate[TARGET])


def shortcut_for(own: OwnTarget) -> int:
    """The address of its function, compiled, if that agrees exactly with Python; or 0."""
    from tdtui.compiler.alone import compiled_alone

    places = {name: TARGET_PARAMETERS.index(name) for name in own.rule.parameters}
    shortcut = compiled_alone(
        own.rule.function, places, arguments_on, own.room, len(own.slate), TARGET
    )
    if shortcut is None:
        return 0
    trial, draw = copy(own), np.random.default_rng(0)
    for count in range(TRIALS):
        scale = 10.0 ** draw.integers(-3, 4)
        numbers = draw.normal(size=len(own.slate))
        with_ties = count % 3 == 0
        trial.slate = scale * (numbers.round() if with_ties else numbers)
        trial.slate[ACTIONS] = actions = own.room if count % 2 else draw.integers(own.room) + 1
        trial.slate[NEXT_ACTION] = draw.integers(actions)
        trial.slate[[TERMINATED, TRUNCATED]] = draw.random(2) < 0.2
        trial.slate[[GAMMA, EPSILON]] = draw.random(2)
        if shortcut.works_on(trial.slate):  # where it does not, Python will be asked
            quick = trial.slate[TARGET]
            with suppress(BadInput), np.errstate(all="ignore"):
                trial.slate[TARGET] = math.nan
                trial.work()
            if trial.slate[TARGET] != quick:
                return 0
    return shortcut.address
