"""From what the user typed to an environment: an id, a module, or a class in a file."""

import os
import sys
import warnings
from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

import gymnasium as gym
from gymnasium.envs.registration import EnvSpec

from tdtui.errors import BadInput, unknown
from tdtui.generators import OwnGenerators
from tdtui.user_code import FILE_AND_NAME, blame, load_module
from tdtui.worlds.environments.old_gym import importer
from tdtui.worlds.names import BUILT_IN, FROM_GYMNASIUM


class Maker(NamedTuple):
    name: str  # which finds it again, in the same folder
    make: Callable[..., Any]
    limit: int | None = None  # on an episode's steps, as it is registered
    path: Path | None = None

    def made(self, arguments: Mapping[str, Any]) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                return self.make(**{k: x for k, x in arguments.items() if k != "max_episode_steps"})
        except Exception as error:
            lacks_some = isinstance(error, TypeError) and "required" in str(error)
            advice = "; give that with --env-arg NAME=VALUE" if lacks_some else ""
            raise BadInput(f"cannot make {self.name}: {blame(error)}{advice}") from error


def maker_of(wanted: str) -> Maker:
    """This runs the file or the module, if it names one."""
    if match := FILE_AND_NAME.fullmatch(wanted):
        return _class_in(Path(os.path.expanduser(match[1])), match[2])
    module_name, _, id = wanted.rpartition(":")
    nearby = Path(*(module_name or id).split(".")).with_suffix(".py")
    if module_name:
        module = _load(nearby) if nearby.is_file() else _import(module_name)
        if isinstance(getattr(module, id, None), type) and not _registered(id):
            return Maker(wanted, getattr(module, id))
    elif nearby.is_file() and not _registered(id):
        return _class_in(nearby, None)
    spec = _registered(id)
    if spec is None and not module_name and "-v" not in id:
        raise unknown("world", id, [*BUILT_IN, *FROM_GYMNASIUM])
    id, limit = (spec.id, spec.max_episode_steps) if spec else (id, None)
    return Maker(f"{module_name}:{id}".removeprefix(":"), partial(_make, id), limit)


def rows_in(wanted: str) -> list[str] | None:
    """The map that `FILE.py:NAME` picks, if that is a list and not a class."""
    match = FILE_AND_NAME.fullmatch(wanted)
    found = match and match[2] and getattr(_load(Path(match[1]).expanduser()), match[2], None)
    return list(found) if isinstance(found, list | tuple) else None


def _load(path: Path) -> ModuleType:
    """It is run only once, so whatever it draws then must not depend on a run's seed."""
    with warnings.catch_warnings(action="ignore"), OwnGenerators(seed=0):
        return load_module(path, importer)


def _import(name: str) -> ModuleType:
    sys.path.append(os.getcwd())
    try:
        return import_module(name)
    except Exception as error:
        raise BadInput(f"cannot import {name}: {blame(error)}") from error
    finally:
        sys.path.remove(os.getcwd())


def _class_in(path: Path, name: str | None) -> Maker:
    module = _load(path)
    classes: dict[str, Any] = {
        key: thing
        for key, thing in vars(module).items()
        if isinstance(thing, type) and hasattr(thing, "step") and hasattr(thing, "reset")
    }
    own = {
        key: cls
        for key, cls in classes.items()
        if (cls.__module__, cls.__name__) == (module.__name__, key)
        and not hasattr(cls, "class_name")  # as a wrapper has
    }
    own = {key: cls for key, cls in own.items() if hasattr(cls, "unwrapped")} or own
    if not own and name not in classes:
        lists = [k for k, x in vars(module).items() if isinstance(x, list) and k.isupper()]
        advice = f"a rule of your own is used as in: tdtui cliff --algo {path}"
        advice = f"for a map in it, name that, as in {path}:{lists[0]}" if lists else advice
        raise BadInput(f"{path} has no class with `reset` and `step`; {advice}")
    if name is None and len(own) > 1:
        raise BadInput(f"{path} has {', '.join(own)}; name one, as in {path}:{next(iter(own))}")
    name = name or next(iter(own))
    if name not in classes:
        raise unknown("class", name, own)
    limits = [
        spec.max_episode_steps
        for spec in gym.registry.values()
        if spec.entry_point is classes[name]
    ]
    return Maker(f"{path.name}:{name}", classes[name], next(iter(limits), None), path)


def _registered(id: str) -> EnvSpec | None:
    """With no version it means the latest, in any letter case."""
    specs = [
        spec
        for spec in gym.registry.values()
        if id.lower() in (spec.id.lower(), spec.id.lower().rpartition("-v")[0])
    ]
    return gym.registry.get(id) or max(specs, key=lambda spec: spec.version or 0, default=None)


def _make(id: str, **arguments: Any) -> Any:
    # The run keeps the step limit itself, so that --max-steps can raise it.
    arguments.update(max_episode_steps=-1, disable_env_checker=True)
    env = gym.make(id, **arguments)
    if "ansi" in env.metadata.get("render_modes", ()) and env.render_mode is None:
        env.unwrapped.render_mode = "ansi"
    # It would call an old `reset` with arguments that it does not take.
    return env.env if type(env) is gym.wrappers.OrderEnforcing else env
