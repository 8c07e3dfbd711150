"""Calls a function that its file never calls, working out each argument from its name."""

from __future__ import annotations

import inspect
import re
from functools import partial
from typing import Any, Callable, Iterator, Mapping

from . import meadow
from .functions import innermost, parameters_of, row_of
from .stand_ins import StandIn

GIVEN = {"episodes": 1000, "alpha": 0.25, "gamma": 0.75, "epsilon": 0.3}
MEANINGS = {  # the first that fits a name wins
    "env": r"env|^(world|game|mdp|grid|gridworld|maze|problem|task)$",
    "agent": r"^(agent|learner)$",
    "off": r"render|verbos|plot|show|debug|display|print|^log",
    "decay": r"decay|anneal",
    "floor": r"(min|end|final).*(eps(?!od)|explor)|(eps(?!od)|explor).*(min|end|final)",
    "steps": r"step(?!_?size)|horizon|^t(_?max)?$",
    "episodes": r"episod|epoch|iter|trial|^(n|n_?eps|num_?eps|runs)$",
    "alpha": r"alpha|^lr|_lr$|learn.*rate|step_?size|^(eta|α)$",
    "gamma": r"gamma|discount|^(df|y|γ)$",
    "epsilon": r"eps|explor|^(e|ε)$",
    "states": r"^(n_?s|(n|num|nb)_?(states|obs)|(state|obs\w*)_(size|count|dim|space_size))$",
    "actions": r"^(n_?a|(n|num|nb)_?actions|action_(size|count|dim|space_size))$",
    "moves": r"^(actions|action_list)$",
    "Q": r"^q(_?table|_?values|sa)?$",
    "V": r"^(v|values|v_?table)$",
    "policy": r"^(policy|pi)$",
    "seed": r"seed",
}


class CannotCall(Exception):
    pass


POLICY_FORMS = ("action", "chances")  # what a policy may be meant to give for a state


class EvenPolicy:
    """Code may call its policy, or index it."""

    def __init__(self, env: Any, form: str) -> None:
        self.space, self.form = env.action_space, form

    def __call__(self, *_: Any) -> Any:
        if self.form == "action":
            return int(self.space.sample())
        return row_of([1 / self.space.n] * self.space.n)

    __getitem__ = __call__


def learners(scope: Mapping[str, Any]) -> Iterator[tuple[str, type | None, Callable[..., Any]]]:
    """Functions and methods that could be whole loops: each one's name, its class, and itself.

    One that another of them calls is left to that one, unless it has the loop over episodes.
    """
    own = {
        name: thing
        for name, thing in scope.items()
        if callable(thing) and getattr(innermost(thing), "__module__", None) == scope["__name__"]
    }
    found: list[tuple[str, type | None, Any]] = []
    for name, thing in own.items():
        if not isinstance(thing, type):
            found.append((name, None, thing))
        elif not is_a_world(thing):
            methods = inspect.getmembers(thing, inspect.isfunction)
            found += [(f"{name}.{key}", thing, each) for key, each in methods if key[0] != "_"]
    uses = {name: names_in(function) for name, _, function in found}
    loops = {name for name in uses if {"enter", "leave"} <= uses[name]}
    for wanted in ({"into"}, {"step"}):
        reaching = {name for name in uses if wanted <= uses[name]}
        for _ in range(3):
            called = {name.rpartition(".")[2] for name in reaching}
            reaching |= {name for name in uses if uses[name] & called}
        loops &= reaching if wanted == {"into"} or reaching & loops else loops
    for name, cls, function in found:
        if name in loops and not re.search(
            r"eval|test|plot|show|print|render", name, re.IGNORECASE
        ):
            yield name, cls, function


def names_in(function: Any) -> set[str]:
    codes = [getattr(innermost(function), "__code__", None)]
    names: set[str] = set()
    for code in codes:
        if code is not None:
            names.update(code.co_names)
            codes += [each for each in code.co_consts if inspect.iscode(each)]
    return names


def is_a_world(cls: type) -> bool:
    step = getattr(cls, "step", None)
    return hasattr(cls, "reset") and inspect.isfunction(step) and len(parameters_of(step)) in (2, 3)


class Caller:
    """Makes one call. `given` is the settings that it chose."""

    def __init__(self, scope: Mapping[str, Any], policy_form: str) -> None:
        self.scope, self.policy_form = scope, policy_form
        self.given: dict[str, Any] = {}
        self._env: Any = None

    def prepare(
        self, name: str, cls: type | None, function: Callable[..., Any]
    ) -> Callable[[], Any]:
        if cls is not None:
            function = getattr(cls(**self.arguments(cls)), name.rpartition(".")[2])
        return partial(function, **self.arguments(function, overrides=name == "train"))

    def arguments(self, function: Any, overrides: bool = False) -> dict[str, Any]:
        """A parameter keeps its default, unless it `overrides` those that the manual names."""
        arguments = {}
        for name, parameter in parameters_of(function).items():
            meaning = next((m for m, form in MEANINGS.items() if re.search(form, name.lower())), "")
            is_needed = parameter.default is parameter.empty or (
                meaning == "env" and parameter.default is None
            )
            if is_needed or (overrides and name in GIVEN):
                arguments[name] = self.value(meaning, name, function)
        return arguments

    def value(self, meaning: str, name: str, function: Any) -> Any:
        if meaning in GIVEN:
            return self.given.setdefault(meaning, GIVEN[meaning])
        if meaning == "decay":  # a factor or a rate: either way, ε is no longer ours to judge by
            self.given["decays"] = True
            return 0.001 if "rate" in name else 0.999
        plain = {"off": False, "floor": 0.05, "steps": 200, "seed": 0}
        if meaning in plain:
            return plain[meaning]
        if meaning == "env":
            return self.env
        if meaning == "agent":
            for thing in self.scope.values():
                if isinstance(thing, type) and re.search(
                    "agent|learn|sarsa", thing.__name__.lower()
                ):
                    return thing(**self.arguments(thing))
        if not hasattr(self.env, "action_space") or meaning in ("", "agent"):
            raise CannotCall(
                f"its parameter `{name}` has no default, and its name does not say what it is"
            )
        if meaning == "policy":
            return EvenPolicy(self.env, self.given.setdefault("policy", self.policy_form))
        states, actions = int(self.env.observation_space.n), int(self.env.action_space.n)
        if meaning in ("Q", "V"):
            return _table(states, actions if meaning == "Q" else 0)
        return {"states": states, "actions": actions, "moves": list(range(actions))}[meaning]

    @property
    def env(self) -> Any:
        """The file's own world, if it has one."""
        if self._env is None:
            things = [thing for thing in self.scope.values() if not isinstance(thing, StandIn)]
            made = [x for x in things if hasattr(type(x), "unwrapped") or is_a_world(type(x))]
            kinds = [x for x in things if isinstance(x, type) and is_a_world(x)]
            kinds = [x for x in kinds if not x.__module__.startswith("gym")]
            kinds = [
                x for x in kinds if all(p.default is not p.empty for p in parameters_of(x).values())
            ]
            self.given["own_world"] = bool(made or kinds)
            self._env = made[0] if made else kinds[0]() if kinds else meadow.make()
        return self._env


def _table(states: int, actions: int) -> Any:
    try:
        import numpy
    except ImportError:
        return [[0.0] * actions if actions else 0.0 for _ in range(states)]
    return numpy.zeros((states, actions) if actions else states)
