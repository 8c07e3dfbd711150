"""A learner's own `target` function, as one more algorithm."""

import math
from collections.abc import Callable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Final

import numpy as np

from tdtui.arrays import Bools, Floats
from tdtui.compiler.outside import Outside, call_out
from tdtui.compiler.plain import is_plain_arithmetic
from tdtui.errors import BadInput
from tdtui.generators import OwnGenerators
from tdtui.inside.functions import TARGET_PARAMETERS, row_of
from tdtui.learning.agent import Agent
from tdtui.learning.catalog import Method, NextValue
from tdtui.learning.kinds import Control, DoubleControl, Prediction
from tdtui.learning.update import Update
from tdtui.settings import Settings
from tdtui.text import printable
from tdtui.user_code import blame, load_function, source_file, wanted_parameters
from tdtui.worlds.world import NONE, World


@dataclass(frozen=True, eq=False)
class Rule(Method):
    function: Callable[..., Any] = field(kw_only=True)
    parameters: list[str] = field(kw_only=True)
    given_as: str = field(kw_only=True)  # by the user; a save may know it by another path

    @property
    def is_own(self) -> bool:
        return True

    @cached_property
    def is_plain(self) -> bool:
        return is_plain_arithmetic(self.function)

    @property
    def picks_ahead(self) -> bool:
        return "next_action" in self.parameters

    def agent(self, world: World, settings: Settings) -> Agent:
        agent = self.algorithm(world, settings)
        assert isinstance(agent, WithOwnTarget)
        agent.own = OwnTarget(self, world)
        return agent

    def call(self, offered: dict[str, Any]) -> float:
        try:
            result = self.function(**{name: offered[name] for name in self.parameters})
        except (Exception, SystemExit) as error:
            raise BadInput(blame(error, source_file(self.function))) from error
        try:
            if math.isfinite(result):
                return float(result)
        except (TypeError, OverflowError):
            pass
        raise BadInput(f"{self.title} returned {result!r:.60}, but a target is a finite number")


TRIALS = 600
# The places on the slate. The two rows follow, each with room for the most actions.
REWARD, NEXT_V, NEXT_ACTION, TERMINATED, TRUNCATED, GAMMA, EPSILON, ACTIONS, TARGET, ROWS = range(
    10
)


class OwnTarget(Outside):
    """Calls the learner's function."""

    room: Final[int]  # for a row
    takes_q: Final[bool]
    takes_v: Final[bool]
    takes_action: Final[bool]
    live: Final[Bools]

    def __init__(self, rule: Rule, world: World) -> None:
        self.rule, self.room, self.live = rule, world.most_actions, world.live
        super().__init__(ROWS + 2 * self.room)
        self.takes_q = "next_q" in rule.parameters or "other_q" in rule.parameters
        self.takes_v, self.takes_action = "next_v" in rule.parameters, rule.picks_ahead

    def write_rows(self, next_q: Floats, other_q: Floats) -> None:
        """A state with no actions has a row with one 0."""
        self.slate[ACTIONS], self.slate[ROWS], self.slate[ROWS + self.room] = (
            max(1, len(next_q)),
            0,
            0,
        )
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
        if own.takes_q:
            own.write_rows(self.table(table)[s_next], self.table(1 - table)[s_next])
        if own.takes_v:
            slate[NEXT_V] = self.value(s_next) if own.live[s_next] else 0.0
        if own.takes_action:
            slate[NEXT_ACTION] = 0 if terminated else self.choose_next(s_next)
        call_out(own)
        return float(slate[TARGET])


class OwnControl(WithOwnTarget, Control):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        coin = self.random.below(2) if self.table_count == 2 else 0
        Q = self.table(coin)
        target = self.target(r, s_next, terminated, truncated, coin)
        row, alpha = Q[s], self.step_size.for_update(Q, s, a)
        old = float(row[a])
        row[a] = old + alpha * (target - old)
        if self.table_count == 2:
            self.Q[s][a] = (self.table(0)[s][a] + self.table(1)[s][a]) / 2
        return Q.record(s, a, old, math.nan, target, alpha, NONE, table=coin)


class OwnDoubleControl(OwnControl, DoubleControl):
    pass


class OwnPrediction(WithOwnTarget, Prediction):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        target = self.target(r, s_next, terminated, truncated, 0)
        old, alpha = self.V[s], self.step_size.for_update(self.V, s)
        self.V[s] = old + alpha * (target - old)
        return self.V.record(s, old, math.nan, target, alpha)


def shortcut_for(own: OwnTarget) -> int:
    """The address of its function, compiled, if that gives Python's bits in every trial; or 0."""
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
        trial.slate = draw.normal(size=len(own.slate)).round(0 if count % 3 == 0 else 17) * scale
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


def load_rule(name: str) -> Rule:
    """The algorithm in `mine.py` or `mine.py:function`. This runs the file."""
    with OwnGenerators(seed=0):
        return _rule(name, load_function(name, "target"))


@cache
def _rule(name: str, function: Callable[..., Any]) -> Rule:
    return rule_of(name, function, wanted_parameters(function, TARGET_PARAMETERS))


def rule_of(name: str, function: Callable[..., Any], parameters: list[str]) -> Rule:
    algorithm: type[Agent] = OwnControl
    if "other_q" in parameters:
        algorithm = OwnDoubleControl
    elif "next_v" in parameters and "next_q" not in parameters:
        algorithm = OwnPrediction
    return Rule(
        name,
        algorithm,
        title=printable(Path(name).name),
        about="learns from your own target function",
        leans_on=NextValue.UNKNOWN,
        function=function,
        parameters=parameters,
        given_as=name,
    )
