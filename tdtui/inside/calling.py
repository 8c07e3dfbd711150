"""Calls a function that its file never calls, working out each argument from its name."""

from __future__ import annotations

import re
from functools import partial
from itertools import product
from typing import Any, Callable, Iterator, Mapping, NamedTuple

from . import meadow, old_gym
from .functions import parameters_of, row_of
from .learners import AGENT, is_a_world, needs_no_arguments
from .obliging import COUNT_OF, SIZE, Obliging
from .rewriting import results_of_step
from .stand_ins import StandIn

GIVEN = {"episodes": 1000, "alpha": 0.25, "gamma": 0.75, "epsilon": 0.3}
PLAIN = {
    "off": False,
    "floor": 0.05,
    "steps": 2000,
    "seed": 0,
    "seldom": 100,
    "runs": 1,
    "bins": 10,
    "side": meadow.SIDE,
}
KNOWN_WORLDS = ["Blackjack", "CartPole", "MountainCar", "Acrobot", "CliffWalking"]
MEANINGS = {  # the first that fits a name wins
    "env name": r"(env|entorno).*(name|_id)|(name|nombre).*(env|entorno)",
    "env": r"env|^(world|game|mdp|grid|gridworld|maze|problem|task)$",
    "agent": r"^(agent|learner)$",
    "record": r"(?<!action)_list$|history|^(rewards|returns|scores)$",
    "seldom": r"every|interval|freq|period",
    "off": r"render|verbos|plot|show|debug|display|print|^log",
    "decay": r"decay|anneal",
    "floor": r"(min|end|final).*(eps(?!od)|explor)|(eps(?!od)|explor).*(min|end|final)",
    "steps": r"step(?!_?size)|horizon|^t(_?max)?$",
    "episodes": r"episod|epoch|iter|trial|games|^(n|n_?eps|num_?eps|runs)$",
    "runs": r"runs|repeat|experiments",
    "bins": r"bins|bucket|discret",
    "alpha": r"alpha|^lr|_lr$|learn.*rate|step_?size|^(eta|α)$",
    "gamma": r"gamm?a|discount|^(df|y|γ)$",
    "epsilon": r"eps|explor|^(e|ε)$",
    "states": rf"^(n_?s|{COUNT_OF}(states?|obs\w*)|(states?|obs\w*){SIZE})$",
    "actions": rf"^(n_?a|{COUNT_OF}actions?|actions?{SIZE})$",
    "moves": r"^(actions|action_list)$",
    "action_space": r"^action_space$",
    "observation_space": r"^(obs\w*|state)_space$",
    "Q": r"^q(_?table|_?values|sa)?$",
    "V": r"^(v|values|v_?table)$",
    "policy": r"^(policy|pi)$",
    "side": r"^(\w*(grid|maze|board)_size|size|width|height|(n_?)?(rows|cols))$",
    "seed": r"seed",
}


class CannotCall(Exception):
    pass


class Guess(NamedTuple):
    """At what a function expects."""

    world: str = "meadow"  # or "obliging", or one of Gymnasium's
    policy: str = "own"  # or an even one, that gives an "action" or "chances"
    is_bold: bool = False  # a parameter whose name says nothing is taken for some rate


def guesses(source: str) -> Iterator[Guess]:
    """The likeliest first."""
    named = [name for name in KNOWN_WORLDS if name.lower() in source.lower().replace("_", "")]
    is_for_gymnasium = 5 in results_of_step(source) and re.search(r"gym|def train\(env", source)
    worlds = [*named, "meadow", *([] if is_for_gymnasium else ["obliging"])]
    worlds += [name for name in ("MountainCar", "CartPole") if name not in named]
    for is_bold, world, policy in product([False, True], worlds, ["own", "action", "chances"]):
        yield Guess(world, policy, is_bold)


class EvenPolicy:
    """Code may call its policy, index it, or ask it for an action."""

    def __init__(self, env: Any, form: str) -> None:
        self.space, self.form = env.action_space, form

    def __call__(self, *_: Any) -> Any:
        if self.form != "chances":
            return int(self.space.sample())
        return row_of([1 / self.space.n] * self.space.n)

    def __contains__(self, _state: Any) -> bool:
        return True

    def __getattr__(self, name: str) -> Any:
        if not re.search("^act$|action$|^sample$", name):
            raise AttributeError(f"an evenly random policy has no `{name}`")
        return self

    __getitem__ = __call__


class Caller:
    """Makes one call. `given` is the settings that it chose."""

    def __init__(self, scope: Mapping[str, Any], guess: Guess) -> None:
        self.scope, self.guess = scope, guess
        self.used = Guess()  # as much of it as has mattered
        self._rates = iter([0.2, 0.35, 0.45])
        self.given: dict[str, Any] = {}
        self._env: Any = None
        self._tables: dict[str, Any] = {}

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
                arguments[name] = self.value(meaning, name)
        return arguments

    def value(self, meaning: str, name: str) -> Any:
        if meaning in GIVEN:
            return self.given.setdefault(meaning, GIVEN[meaning])
        if meaning in PLAIN:
            return PLAIN[meaning]
        if meaning == "decay":  # a factor or a rate: either way, ε is no longer ours to judge by
            self.given["other_epsilon"] = True
            return 0.001 if "rate" in name else 0.999
        if meaning == "record":
            return []
        if meaning == "env":
            return self.env
        makers = {"": self._rate, "env name": self._name_of_a_world, "policy": self._policy}
        makers["agent"] = partial(self._own, AGENT)
        value = makers.get(meaning, partial(self._to_fit_the_world, meaning))()
        if value is None:
            raise CannotCall(
                f"its parameter `{name}` has no default, and its name does not say what it is"
            )
        return value

    def _rate(self) -> Any:
        if not self.guess.is_bold:
            return None
        self.used = self.used._replace(is_bold=True)
        self.given["other_epsilon"] = True
        return next(self._rates, None)

    def _name_of_a_world(self) -> Any:
        self.used = self.used._replace(world=self.guess.world)
        self.given["world"] = self.guess.world if self.guess.world in KNOWN_WORLDS else "FrozenLake"
        return f"{self.given['world']}-v"

    def _policy(self) -> Any:
        self.used = self.used._replace(policy=self.guess.policy)
        if self.guess.policy == "own" and (own := self._own("greedy.*policy")):
            return own
        self.given["other_epsilon"] = True
        return (
            EvenPolicy(self.env, self.guess.policy) if hasattr(self.env, "action_space") else None
        )

    def _to_fit_the_world(self, meaning: str) -> Any:
        if meaning in ("states", "actions") and (size := _size(self.env, meaning)):
            return size
        if not hasattr(self.env, "action_space"):
            return None
        if meaning.endswith("_space"):
            return getattr(self.env, meaning)
        states, actions = int(self.env.observation_space.n), int(self.env.action_space.n)
        if meaning in ("Q", "V"):
            return self._tables.setdefault(meaning, _table(states, actions * (meaning == "Q")))
        return {"states": states, "actions": actions, "moves": list(range(actions))}[meaning]

    def _own(self, form: str) -> Any:
        """An object of the file's first class with such a name."""
        for thing in self.scope.values():
            if isinstance(thing, type) and re.search(form, thing.__name__, re.IGNORECASE):
                return thing(**self.arguments(thing))
        return None

    @property
    def env(self) -> Any:
        """The file's own world, if it has one."""
        if self._env is None:
            things = [thing for thing in self.scope.values() if not isinstance(thing, StandIn)]
            made = [x for x in things if hasattr(type(x), "unwrapped") or is_a_world(type(x))]
            kinds = [x for x in things if isinstance(x, type) and is_a_world(x)]
            kinds = [x for x in kinds if x.__module__[:3] != "gym" and needs_no_arguments(x)]
            self.given["own_world"] = bool(made or kinds)
            self._env = made[0] if made else kinds[0]() if kinds else self._lent_world()
        return self._env

    def _lent_world(self) -> Any:
        name = self.guess.world
        self.used = self.used._replace(world=name)
        if name not in KNOWN_WORLDS:
            return meadow.make() if name == "meadow" else Obliging()
        self.given["world"] = name
        return old_gym.newest(name)


def _size(env: Any, meaning: str) -> int | None:
    """As a world of their own may keep it."""
    found = [x for name, x in vars(env).items() if re.search(MEANINGS[meaning], name.lower())]
    return next((x for x in found if isinstance(x, int)), None)


def _table(states: int, actions: int) -> Any:
    try:
        import numpy
    except ImportError:
        return [[0.0] * actions if actions else 0.0 for _ in range(states)]
    return numpy.zeros((states, actions) if actions else states)
