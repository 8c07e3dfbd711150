"""Any Gymnasium environment with discrete observations and actions, as a `World`."""

import ast
import math
import warnings
import weakref
from collections.abc import Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from io import StringIO
from itertools import product
from types import FunctionType
from typing import Any

import gymnasium as gym
import msgspec
import numpy as np
from gymnasium.utils.seeding import np_random
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from tdtui.errors import BadInput, describe
from tdtui.generators import OwnGenerators
from tdtui.settings import SETTINGS
from tdtui.worlds.imported import Imported, read_imported
from tdtui.worlds.to_gymnasium import WorldEnv
from tdtui.worlds.toy_text import add_model, add_picture
from tdtui.worlds.world import Definition, Recipe, World, check_size

HARMLESS_WRAPPERS = (TimeLimit, OrderEnforcing, PassiveEnvChecker)


class Numbered:
    """An environment whose states and actions are counted from 0."""

    def __init__(self, env: gym.Env[Any, Any], name: str, ours: bool) -> None:
        self.env, self.name, self.seeded = env, name, False
        # One that a program passed is that program's to close.
        self.close = weakref.finalize(self, _close, env if ours else None)
        self.axes = _axes(env.observation_space)
        if not self.axes:
            raise BadInput(
                f"the observations of {name} are not discrete ({_kind(env.observation_space)}), "
                "so they do not fit in a table"
            )
        if not isinstance(env.action_space, gym.spaces.Discrete):
            raise BadInput(f"the actions of {name} are not discrete ({_kind(env.action_space)})")
        [self.actions] = _axes(env.action_space)
        self.states = math.prod(map(len, self.axes))
        check_size(self.states, self.states * len(self.actions))

    def number(self, observation: Any) -> int:
        parts = observation if isinstance(observation, tuple) else np.ravel(observation)
        state = 0
        for part, axis in zip(parts, self.axes, strict=True):
            if int(part) not in axis:
                raise ValueError(f"the observation {observation} is outside its declared space")
            state = state * len(axis) + int(part) - axis.start
        return state

    def reset(self, seed: int | None) -> int:
        if seed is not None:  # not every environment passes its seed on to all that it draws from
            self.env.unwrapped.np_random = np_random(seed)[0]
            for stream, env in enumerate((self.env, self.env.unwrapped)):
                env.action_space.seed(seed + 2**31 * (2 * stream + 1))
                env.observation_space.seed(seed + 2**31 * (2 * stream + 2))
        state = self.number(self.env.reset(seed=seed)[0])
        self.seeded = True
        return state

    def step(self, action: int) -> tuple[int, float, bool, bool]:
        observation, reward, terminated, truncated, _ = self.env.step(self.actions[action])
        return self.number(observation), float(reward), bool(terminated), bool(truncated)

    def render(self) -> str:
        picture: Any = self.env.render() if self.env.render_mode == "ansi" else ""
        return picture.getvalue() if isinstance(picture, StringIO) else str(picture or "")

    def __deepcopy__(self, _memo: Any) -> "Numbered":
        return Numbered(deepcopy(self.env), self.name, ours=True)


def adopt(wanted: Any, env_args: Mapping[str, Any], seed: int) -> World:
    limits: list[Any] = []
    if isinstance(wanted, str):
        with OwnGenerators(seed):
            name, env = wanted, _make(wanted, env_args)
        limit = env_args.get("max_episode_steps", gym.spec(env.spec.id).max_episode_steps)
        if limit not in (None, -1):
            limits.append(SETTINGS["max_steps"].accepts.read("max_episode_steps", limit))
    elif isinstance(wanted, gym.Env):
        env = wanted
        name = env.spec.id if env.spec else type(env.unwrapped).__name__
    else:
        raise BadInput(f"a world is a name, a path or a Gymnasium environment, not {wanted!r:.60}")

    inner: Any = env
    wrappers = []
    while isinstance(inner, gym.Wrapper):
        if type(inner) is TimeLimit:
            limits.append(inner._max_episode_steps)
        if type(inner) not in HARMLESS_WRAPPERS:
            wrappers.append(inner)
        inner = inner.env
    limit = min(map(int, limits), default=None)
    if _is_plainly_ours(inner) and not wrappers:
        world: World = inner.world
        return replace(world, defaults={**world.defaults, "max_steps": limit}) if limit else world

    numbered = Numbered(env, name, ours=isinstance(wanted, str))
    names = [str(parts[0] if len(parts) == 1 else parts) for parts in product(*numbered.axes)]
    data = Imported(numbered.states, [str(action) for action in numbered.actions], names, limit)
    try:
        if all(isinstance(wrapper, gym.RewardWrapper) for wrapper in wrappers):
            add_picture(data, inner)
        if not wrappers:
            add_model(data, inner)
        definition = Definition("gymnasium", name, msgspec.json.encode(data).decode())
        world = read_imported(definition, numbered)
    except (ValueError, LookupError, TypeError) as error:
        cause = error if isinstance(error, BadInput) else describe(error)
        raise BadInput(f"cannot use {name}: {cause}") from error
    if world.model:
        numbered.close()
    elif isinstance(wanted, str) and _is_plain_data(dict(env_args)):
        return replace(world, recipe=Recipe(dict(env_args), seed))
    return world


def _is_plainly_ours(env: Any) -> bool:
    """Is it one of our worlds, with nothing changed that its table would not show?"""
    return isinstance(env, WorldEnv) and all(
        getattr(getattr(env, name), "__func__", None) is method
        for name, method in vars(WorldEnv).items()
        if isinstance(method, FunctionType) and name not in ("__init__", "render")
    )


def _is_plain_data(value: Any) -> bool:
    with suppress(ValueError, SyntaxError):
        return bool(ast.literal_eval(repr(value)) == value)
    return False


def _close(env: gym.Env[Any, Any] | None) -> None:
    if env is not None:
        with suppress(Exception):  # the work is done, and must not be lost to a failed farewell
            env.close()


def _make(name: str, env_args: Mapping[str, Any]) -> Any:
    # The run keeps the step limit itself, so that --max-steps can raise it.
    arguments = {**env_args, "max_episode_steps": -1, "disable_env_checker": True}
    try:
        with warnings.catch_warnings(action="ignore"):
            env = gym.make(name, **arguments)
            if "ansi" in env.metadata.get("render_modes", ()) and env.render_mode is None:
                env.unwrapped.render_mode = "ansi"
        return env
    except Exception as error:
        raise BadInput(f"cannot make {name}: {describe(error)}") from error


def _axes(space: gym.Space[Any]) -> list[range]:
    if isinstance(space, gym.spaces.Discrete):
        return [range(int(space.start), int(space.start + space.n))]
    if isinstance(space, gym.spaces.MultiDiscrete):
        return [range(a, a + n) for a, n in zip(space.start.flat, space.nvec.flat, strict=True)]
    if isinstance(space, gym.spaces.Tuple) and all(type(s) is gym.spaces.Discrete for s in space):
        return [_axes(part)[0] for part in space]
    return []


def _kind(space: gym.Space[Any]) -> str:
    return f"a {type(space).__name__} space"
