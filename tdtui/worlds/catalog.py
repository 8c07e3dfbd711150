"""Finding a world: a built-in name, a file, or a Gymnasium id."""

import os
import re
from collections.abc import Mapping
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from typing import Any

from tdtui.errors import BadInput, naming, unknown
from tdtui.text import read_text
from tdtui.worlds.options import checked_options, varied_world
from tdtui.worlds.reader import read_world
from tdtui.worlds.world import Definition, World

BUILT_IN = (
    "gridworld",
    "cliff",
    "windy",
    "windy-king",
    "windy-stochastic",
    "random-walk",
    "max-bias",
    "maze",
    "four-by-three",
    "bridge",
    "discount",
    "random-walk-19",
)
FROM_GYMNASIUM = {
    "FrozenLake-v1": "Gymnasium: a slippery lake",
    "CliffWalking-v1": "Gymnasium: the cliff",
    "Taxi-v4": "Gymnasium: fetch a passenger and deliver them",
    "Blackjack-v1": "Gymnasium: stick or hit",
}
GYMNASIUM_ID = re.compile(r"([\w.]+:)?([\w-]+/)?[\w.-]+-v\d+")


def find_world(
    wanted: Any,
    env_args: Mapping[str, Any] | None = None,
    seed: int = 0,
    options: Mapping[str, Any] | None = None,
) -> World:
    """The world for a name, a path, a Gymnasium id or a Gymnasium environment.

    `seed` decides whatever a Gymnasium world draws as it is made, such as a random map.
    """
    options = checked_options(options or {})
    return varied_world(_find(wanted, env_args, seed), options)


def _find(wanted: Any, env_args: Mapping[str, Any] | None, seed: int) -> World:
    if env_args and not isinstance(wanted, str | os.PathLike):
        raise BadInput("env_args is for a Gymnasium id, and this world has already been made")
    if isinstance(wanted, World):
        return wanted
    if isinstance(wanted, str | os.PathLike):
        name = str(wanted)
        path = Path(os.path.expanduser(name))
        if (usual := name.lower().replace("_", "-")) in BUILT_IN and (
            name == usual or not os.path.isfile(path)
        ):
            return _without(env_args, built_in(usual))
        if not is_gymnasium_id(name):
            return _without(env_args, _from_file(path))

    from tdtui.worlds.from_gymnasium import adopt

    return adopt(wanted, env_args or {}, seed)


def is_gymnasium_id(wanted: Any) -> bool:
    return (
        isinstance(wanted, str)
        and bool(GYMNASIUM_ID.fullmatch(wanted))
        and not os.path.exists(wanted)
    )


def built_in(name: str) -> World:
    text = files("tdtui.envs").joinpath(f"{name}.toml").read_text(encoding="utf-8")
    return read_world(Definition("toml", name, text))


def rebuild(definition: Definition) -> World:
    """The world that a save holds. Nothing that it names is imported or opened."""
    if definition.kind != "gymnasium":
        return read_world(definition)

    from tdtui.worlds.imported import read_imported

    return read_imported(definition)


def _from_file(path: Path) -> World:
    if not os.path.exists(path) and not path.suffix and len(path.parts) < 2:
        raise unknown("world", str(path), [*BUILT_IN, *FROM_GYMNASIUM])
    if path.suffix.lower() == ".py":
        raise BadInput(f"{path} is code, not a world; use it as in: tdtui cliff --algo {path}")
    text = read_text(path)
    is_toml = ".toml" in (suffix.lower() for suffix in path.suffixes)
    with naming(path):
        world = read_world(Definition("toml" if is_toml else "map", path.stem, text))
    return replace(world, path=path)


def _without(env_args: Mapping[str, Any] | None, world: World) -> World:
    if env_args:
        raise BadInput(f"--env-arg is for Gymnasium ids, and {world.name} is not one")
    return world
