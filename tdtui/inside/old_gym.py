"""Lets code that was written for the old `gym`, or for an old NumPy, run on today's."""

from __future__ import annotations

import importlib
import importlib.util
import re
from functools import lru_cache
from typing import Any

_seeds = iter(range(1, 2**31))


@lru_cache(maxsize=None)
def installed(wanted: str) -> str:
    """The name of whichever of the two packages there is, made ready."""
    other = "gym" if wanted == "gymnasium" else "gymnasium"
    name = wanted if importlib.util.find_spec(wanted) else other
    _adapt(importlib.import_module(name))
    return name


@lru_cache(maxsize=None)
def _adapt(gym: Any) -> None:
    make, register = gym.make, gym.envs.registration.register

    def make_today(id: Any, *arguments: Any, **options: Any) -> Any:
        for stale in ("render_mode", "new_step_api"):
            options.pop(stale, None)
        env = make(_current(gym, id), *arguments, **options)
        env.action_space.seed(next(_seeds))
        return env

    def register_today(id: str, entry_point: Any = None, **options: Any) -> None:
        if isinstance(entry_point, str):
            entry_point = re.sub(r"^gym\.", f"{gym.__name__}.", entry_point)
        register(id, entry_point=entry_point, **options)

    gym.make, gym.envs.registration.register = make_today, register_today
    gym.envs.make = make_today
    gym.register = gym.envs.register = register_today
    for recorder in ("Monitor", "RecordVideo"):
        setattr(gym.wrappers, recorder, lambda env, *_, **__: env)
    if not hasattr(gym.Env, "seed"):
        gym.Env.seed = lambda _self, seed=None: [seed]
    if not hasattr(gym.Wrapper, "__getattr__"):
        gym.Wrapper.__getattr__ = _from_the_inner_env
    if not hasattr(gym.logger, "set_level"):
        gym.logger.set_level = lambda _level: None


def _from_the_inner_env(wrapper: Any, name: str) -> Any:
    if name in ("nS", "nA"):
        return (wrapper.observation_space if name == "nS" else wrapper.action_space).n
    if name == "env" or name.startswith("__"):
        raise AttributeError(name)
    return getattr(wrapper.env, name)


def _current(gym: Any, id: Any) -> Any:
    """`Taxi-v2` means the Taxi that there is now."""
    known = getattr(gym.envs.registry, "env_specs", gym.envs.registry)
    if not isinstance(id, str) or id in known:
        return id
    versions = sorted(each for each in known if each.rpartition("-v")[0] == id.rpartition("-v")[0])
    return versions[-1] if versions else id


def available() -> str | None:
    """The newer of the two packages, if there is either."""
    return next(filter(importlib.util.find_spec, ["gymnasium", "gym"]), None)


def newest(name: str) -> Any:
    """Of Gymnasium's worlds, made with no change to Gymnasium itself."""
    gym = importlib.import_module(available() or "gym")
    env = gym.make(_current(gym, f"{name}-v"))
    env.action_space.seed(next(_seeds))
    return env


class OldGenerator:
    """An environment's `np_random` used to be a RandomState."""

    def __init__(self, generator: Any) -> None:
        self.generator = generator

    def __getattr__(self, name: str) -> Any:
        if hasattr(self.generator, name):
            return getattr(self.generator, name)
        return getattr(importlib.import_module("numpy.random"), name)


def scalar(value: Any) -> Any:
    """NumPy used to take an array of one number for that number."""
    is_an_array = type(value).__name__ == "ndarray" and value.size == 1
    return value.item() if is_an_array else value


def bring_back_numpy_names(numpy: Any) -> None:
    old = {"int": int, "float": float, "object": object, "NaN": numpy.nan, "Inf": numpy.inf}
    old.update(bool8=numpy.bool_, float_=numpy.float64, NINF=-numpy.inf, product=numpy.prod)
    for name, meaning in old.items():
        vars(numpy).setdefault(name, meaning)
