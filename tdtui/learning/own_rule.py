"""A learner's own `target` function, as one more algorithm."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from tdtui.compiler.plain import is_plain_arithmetic
from tdtui.errors import BadInput
from tdtui.generators import OwnGenerators
from tdtui.inside.functions import TARGET_PARAMETERS
from tdtui.learning.agent import Agent
from tdtui.learning.catalog import Method, NextValue
from tdtui.learning.kinds import Control, DoubleControl, Prediction
from tdtui.learning.own_target import OwnTarget, WithOwnTarget
from tdtui.learning.update import Update
from tdtui.settings import Settings
from tdtui.text import printable
from tdtui.user_code import blame, load_function, source_file, wanted_parameters
from tdtui.worlds.world import NONE, World

UNKNOWN = math.nan  # what the function took S′ to be worth: we see only its target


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
        return Q.record(s, a, old, UNKNOWN, target, alpha, NONE, table=coin)


class OwnDoubleControl(OwnControl, DoubleControl):
    pass


class OwnPrediction(WithOwnTarget, Prediction):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        target = self.target(r, s_next, terminated, truncated, 0)
        old, alpha = self.V[s], self.step_size.for_update(self.V, s)
        self.V[s] = old + alpha * (target - old)
        return self.V.record(s, old, UNKNOWN, target, alpha)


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
