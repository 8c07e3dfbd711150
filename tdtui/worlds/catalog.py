"""Finding a world: a built-in name, a file, or a Gymnasium id."""

import os
import re
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from tdtui.errors import BadInput, naming
from tdtui.user_code import names_a_file
from tdtui.worlds.files import bare_map, world_in
from tdtui.worlds.names import BUILT_IN
from tdtui.worlds.options import checked_options, refuse_others, varied_world
from tdtui.worlds.reader import read_world
from tdtui.worlds.world import Definition, World

GYMNASIUM_ID = re.compile(r"([\w.]+:)?([\w-]+/)?[\w.-]+-v\d+")
BARE_NAME = re.compile(r"([\w.]+:)?([\w-]+/)?[\w-]+")  # of a module, or an id with no version


def find_world(
    wanted: Any,
    env_args: Mapping[str, Any] | None = None,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
    *,
    stepped: bool = False,
) -> World:
    """The world for a name, a path, a Gymnasium id or a Gymnasium environment.

    `seed` decides whatever a Gymnasium world draws as it is made, such as a random map.
    For a run that was `stepped` so far, a table P that would need a check is left unused.
    """
    options = checked_options(options or {})
    if env_args and not isinstance(wanted, str | os.PathLike):
        raise BadInput("env_args is for a Gymnasium id, and this world has already been made")
    if names_code(wanted) or not isinstance(wanted, str | os.PathLike | World | list | tuple):
        from tdtui.worlds.environments.adopting import adopt
        from tdtui.worlds.environments.making import rows_in

        wanted = os.fspath(wanted) if isinstance(wanted, os.PathLike) else wanted
        if isinstance(wanted, str):
            wanted = rows_in(wanted) or wanted
        if not isinstance(wanted, list):
            return varied_world(adopt(wanted, env_args or {}, seed, options, stepped), options)
    world = _plain_world(wanted, options)
    if env_args:
        raise BadInput(f"--env-arg is for Gymnasium ids, and {world.name} is not one")
    return varied_world(world, options)


def names_code(wanted: Any) -> bool:
    """Is it a Gymnasium id, a module or a Python file?"""
    if not isinstance(wanted, str | os.PathLike):
        return False
    name = os.fspath(wanted)
    if names_a_file(name):
        return True
    if os.path.isfile(name) or _usual(name) in BUILT_IN or not isinstance(wanted, str):
        return False
    is_a_path = os.path.isdir(os.path.dirname(name))
    return bool(GYMNASIUM_ID.fullmatch(name) or (BARE_NAME.fullmatch(name) and not is_a_path))


def _plain_world(wanted: Any, options: Mapping[str, Any]) -> World:
    if isinstance(wanted, World):
        refuse_others(options, "a world that has been made")
        return wanted
    if isinstance(wanted, list | tuple):
        with naming("the map"):
            return bare_map(repr(list(wanted)), "map", options)
    name = str(wanted)
    path = Path(os.path.expanduser(name))
    if _usual(name) in BUILT_IN and (name == _usual(name) or not os.path.isfile(path)):
        refuse_others(options, "a built-in world")
        return built_in(_usual(name))
    return world_in(path, options)


def _usual(name: str) -> str:
    return name.lower().replace("_", "-")


def built_in(name: str) -> World:
    text = files("tdtui.envs").joinpath(f"{name}.toml").read_text(encoding="utf-8")
    return read_world(Definition("toml", name, text))


def rebuild(definition: Definition) -> World:
    """The world that a save holds. Nothing that it names is imported or opened."""
    if definition.kind != "gymnasium":
        return read_world(definition)

    from tdtui.worlds.imported import read_imported

    return read_imported(definition)
