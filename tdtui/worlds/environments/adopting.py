"""Any environment with discrete actions and finite or binned observations, as a `World`."""

import ast
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import replace
from functools import partial
from io import StringIO
from types import FunctionType
from typing import Any

import gymnasium as gym
import msgspec
from gymnasium.wrappers import OrderEnforcing, PassiveEnvChecker, TimeLimit

from tdtui.errors import BadInput
from tdtui.generators import OwnGenerators
from tdtui.settings import SETTINGS
from tdtui.user_code import blame
from tdtui.worlds.environments import pictures, surveys, toy_text
from tdtui.worlds.environments.claimed import Untrue, checked_claim
from tdtui.worlds.environments.making import maker_of
from tdtui.worlds.environments.numbered import Numbered
from tdtui.worlds.environments.spaces import NeedsBins
from tdtui.worlds.imported import Imported, read_imported
from tdtui.worlds.mdp import Result
from tdtui.worlds.options import OF_AN_ENVIRONMENT, refuse_others
from tdtui.worlds.to_gymnasium import WorldEnv
from tdtui.worlds.world import Definition, Recipe, World, check_size

BINS = "Each of its numbers can be cut into N bins, from LOW to HIGH."
HARMLESS_WRAPPERS = (TimeLimit, OrderEnforcing, PassiveEnvChecker)


def adopt(
    wanted: Any, env_args: Mapping[str, Any], seed: int, options: Mapping[str, Any], stepped: bool
) -> World:
    refuse_others(options, "a Gymnasium environment", *OF_AN_ENVIRONMENT)
    options = {name: value for name, value in options.items() if name in OF_AN_ENVIRONMENT}
    path, limit = None, None
    if isinstance(wanted, str):
        with OwnGenerators(seed):
            maker = maker_of(wanted)
            name, path, env = maker.name, maker.path, maker.made(env_args)
        limit = env_args.get("max_episode_steps", maker.limit)
    elif hasattr(wanted, "step") and hasattr(wanted, "reset") and not isinstance(wanted, type):
        env, spec = wanted, getattr(wanted, "spec", None)
        name = spec.id if spec else type(getattr(env, "unwrapped", env)).__name__
    else:
        raise BadInput(f"a world is a name, a path or a Gymnasium environment, not {wanted!r:.60}")

    wrappers, limits = _wrappers_of(env)
    if limit not in (None, -1):
        limits.append(SETTINGS["max_steps"].accepts.read("max_episode_steps", limit))
    limit, inner = min(limits, default=None), getattr(env, "unwrapped", env)
    if _is_plainly_ours(inner) and not wrappers and options.keys() <= {"mask"}:
        world: World = inner.world
        return replace(world, defaults={**world.defaults, "max_steps": limit}) if limit else world

    with _blaming(name, env, options), OwnGenerators(seed=0), redirect_stdout(StringIO()):
        numbered = Numbered(env, options, ours=isinstance(wanted, str))
        data = _described(numbered, wrappers, limit, bool(options.get("mask")), stepped)
        world = replace(read_imported(_definition(name, data), numbered), path=path)
    if world.model:
        numbered.close()
    elif isinstance(wanted, str) and _is_plain_data([dict(env_args), options]):
        return replace(world, recipe=Recipe(dict(env_args), seed, options))
    return world


def _described(
    env: Numbered, wrappers: list[Any], limit: int | None, masked: bool, stepped: bool
) -> Imported:
    states, actions = env.numbering.states, env.actions
    check_size(states, states * len(actions))
    data = Imported(states, list(map(str, actions)), env.numbering.names(), limit)
    masks = surveys.masks_of(_spare(env) or env) if masked else None
    data.masks = {s: legal for s, legal in (masks or {}).items() if len(legal) < len(actions)}

    if hasattr(env.inner, "P") and not any(env.numbering.bins):
        if toy_text.is_known(env.inner) and not (wrappers or env.reset_args):
            toy_text.add_picture(data, env.inner)
            toy_text.add_model(data, env.inner)
        elif not stepped:
            _add_claimed_model(data, env, masks)
    # Under other wrappers, its states and actions may no longer be those of its picture.
    if data.pairs or all(isinstance(wrapper, gym.RewardWrapper) for wrapper in wrappers):
        toy_text.add_picture(data, env.inner)
    if not data.rows:
        so_far = read_imported(_definition("", data))
        pictures.add_grid(data, env, partial(_spare, env), so_far)
    toy_text.mark_falls(data)
    env.masks = masks
    return data


def _add_claimed_model(data: Imported, env: Numbered, masks: Any) -> None:
    try:
        if (spare := _spare(env)) is None:
            raise Untrue("there can be no copy of the environment to check it in")
        if getattr(env.inner, "fickle_passenger", False):
            raise Untrue("it leaves out the fickle passenger")
        claim = checked_claim(spare, masks)
    except Untrue as why:
        data.provenance = f"Its own table of transitions, P, is not trusted: {why}."
        return
    data.provenance = f"Its own table of transitions, P, passed a test of {claim.steps:,} steps."
    data.pairs = [
        results or [Result(1.0, state, 0.0, True)]  # it is never taken
        for state, row in enumerate(claim.pairs)
        for results in row
    ]
    data.starts = claim.starts
    data.max_steps = min(filter(None, [data.max_steps, claim.limit]), default=None)


def _spare(env: Numbered) -> Numbered | None:
    """A copy to try things in, so that the run's own environment stays as it was made."""
    with suppress(Exception):
        if getattr(env.env, "render_mode", None) != "human":
            spare = deepcopy(env)
            spare.close.detach()  # closing it might close what the two share, such as a window
            return spare
    return None


@contextmanager
def _blaming(name: str, env: Any, options: Mapping[str, Any]) -> Iterator[None]:
    try:
        yield
    except NeedsBins as error:
        bins = surveys.bins_to_try(env, options)
        raise BadInput(f"cannot use {name}: {error}. {BINS} Try --bins {bins}") from None
    except Exception as error:
        cause = error if isinstance(error, BadInput) else blame(error)
        raise BadInput(f"cannot use {name}: {cause}") from error


def _definition(name: str, data: Imported) -> Definition:
    return Definition("gymnasium", name, msgspec.json.encode(data).decode())


def _wrappers_of(env: Any) -> tuple[list[Any], list[int]]:
    """Those that may change something, and any limits on steps."""
    wrappers, limits = [], []
    while env is not getattr(env, "unwrapped", env):
        if type(env).__name__ == "TimeLimit":
            limits.append(int(env._max_episode_steps))
        if type(env) not in HARMLESS_WRAPPERS:
            wrappers.append(env)
        env = env.env
    return wrappers, limits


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
