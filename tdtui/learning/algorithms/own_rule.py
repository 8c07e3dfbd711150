"""A learner's own `target` function, as one more algorithm."""

import math
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from tdtui.arrays import Floats
from tdtui.errors import BadInput
from tdtui.learning.agent import Agent, Predictor, Update
from tdtui.learning.algorithms.double_q import DoubleQ
from tdtui.learning.environment import Transition
from tdtui.text import printable
from tdtui.user_code import blame, load_function, source_file, wanted_parameters

PARAMETERS = (
    "reward",
    "next_q",
    "other_q",
    "next_v",
    "next_action",
    "terminated",
    "truncated",
    "gamma",
    "epsilon",
)


class Row(np.ndarray[Any, np.dtype[np.float64]]):
    """A row for the learner's function, which may treat it as an array or as a list."""

    @classmethod
    def of(cls, values: Any) -> "Row":
        return np.array(values, float).view(cls)

    def __array_wrap__(self, array: Any, _context: Any = None, scalar: bool = False) -> Any:
        return np.asarray(array)[()]

    def index(self, value: float) -> int:
        return list(self).index(value)

    def count(self, value: float) -> int:
        return list(self).count(value)


class OwnRule(Agent):
    about = "learns from your own target function"
    target_formula = "your function"
    compiles = False
    can_diverge = True
    function: ClassVar[Callable[..., Any]]
    parameters: ClassVar[list[str]]

    def learn(self, t: Transition) -> Update:
        other = self.other_table()
        offered = {
            "reward": t.reward,
            "terminated": t.terminated,
            "truncated": t.truncated,
            "gamma": self.gamma,
            "epsilon": self.epsilon,
        }
        arguments: dict[str, Any] = {k: v for k, v in offered.items() if k in self.parameters}
        for name, table in (("next_q", self.estimates()), ("other_q", other)):
            if name in self.parameters:
                row = table[self.world.row(t.next_state)]
                arguments[name] = Row.of(row if len(row) else [0.0])
        if "next_v" in self.parameters:
            arguments["next_v"] = 0.0 if not self.live[t.next_state] else self.value(t.next_state)
        if self.picks_ahead:
            arguments["next_action"] = 0 if t.terminated else self.commit(t.next_state)
        return self.move_toward(self.entry(t.state, t.action), self.call(arguments), math.nan)

    def other_table(self) -> Floats:
        return self.Q.values

    def call(self, arguments: dict[str, Any]) -> float:
        function = type(self).function
        try:
            result = function(**arguments)
        except (Exception, SystemExit) as error:
            raise BadInput(blame(error, source_file(function))) from error
        try:
            if math.isfinite(result):
                return float(result)
        except (TypeError, OverflowError):
            pass
        raise BadInput(f"{self.title} returned {result!r:.60}, but a target is a finite number")


class OwnPrediction(OwnRule, Predictor):
    pass


class OwnDoubleRule(OwnRule, DoubleQ):
    def learn(self, t: Transition) -> Update:
        self.coin = self.random.below(2)
        update = super().learn(t)
        self.average(update.entry)
        return update

    def other_table(self) -> Floats:
        return self.Q1.values if self.coin else self.Q2.values


def load_rule(name: str) -> type[Agent]:
    """The algorithm in `mine.py` or `mine.py:function`. This runs the file."""
    return _algorithm(name, load_function(name, "target"))


@cache
def _algorithm(name: str, function: Callable[..., Any]) -> type[Agent]:
    parameters = wanted_parameters(function, PARAMETERS)
    base: type[Agent] = OwnRule
    if "other_q" in parameters:
        base = OwnDoubleRule
    elif "next_v" in parameters and "next_q" not in parameters:
        base = OwnPrediction
    attributes = {
        "name": name,
        "title": printable(Path(name).name),
        "function": staticmethod(function),
        "parameters": parameters,
        "picks_ahead": "next_action" in parameters,
    }
    return type("OwnRule", (base,), attributes)
