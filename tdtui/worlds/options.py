"""What the user can say about a world beside its name. Each is a flag and a keyword in Python."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from tdtui.accepting import Arguments, Range, Switch, Words
from tdtui.errors import BadInput, unknown
from tdtui.settings import SHARE, Setting
from tdtui.text import LARGEST
from tdtui.worlds.bins import BinCounts
from tdtui.worlds.legend import Legends
from tdtui.worlds.reader import read_grid, read_world, write_grid
from tdtui.worlds.world import Definition, World

GRID_RULES = {
    "slip": Setting("slip", "chance that a move turns aside", SHARE),
    "step_reward": Setting(
        "step reward", "what a step on the floor pays", Range(-LARGEST, LARGEST)
    ),
}
OF_A_FILE = {
    "tiles": Setting("tiles", "what a map's symbols mean", Legends()),
    "start": Setting("start", "the state of a table where episodes begin", Words()),
}
OF_AN_ENVIRONMENT = {
    "bins": Setting("bins", "for each continuous number: N, or N:LOW:HIGH", BinCounts()),
    "mask": Setting("mask", 'the legal actions are in info["action_mask"]', Switch()),
    "reset_args": Setting("reset arguments", "for reset(options=…); may be repeated", Arguments()),
}
OPTIONS = GRID_RULES | OF_A_FILE | OF_AN_ENVIRONMENT
OWNERS = {"tiles": "a bare map", "start": "a table of transitions"}


def flag_of(name: str) -> str:
    return "--reset-arg" if name == "reset_args" else f"--{name.replace('_', '-')}"


def refuse_others(options: Mapping[str, Any], kind: str, *own: str) -> None:
    """Any that are for another kind of world than this one."""
    for name in options.keys() - GRID_RULES.keys() - set(own):
        owner = OWNERS.get(name, "a Gymnasium environment")
        raise BadInput(f"{flag_of(name)} is for {owner}, and this is {kind}")


def checked_options(given: Mapping[str, Any]) -> dict[str, Any]:
    for name in given.keys() - OPTIONS.keys():
        raise unknown("option", name, OPTIONS)
    read = {name: OPTIONS[name].accepts.read(name, x) for name, x in given.items() if x is not None}
    return {name: value for name, value in read.items() if value is not False and value != {}}


def rules_of(world: World) -> dict[str, Any]:
    """Empty unless it is one of our own grids."""
    if not world.is_own_grid:
        return {}
    file = read_grid(world.definition)
    return {name: getattr(file, name) for name in GRID_RULES}


def with_rules(world: World, rules: Mapping[str, Any]) -> Definition:
    if not world.is_own_grid:
        raise BadInput(
            f"{' and '.join(rules).replace('_', '-')} can be set for a built-in grid or a map "
            f"file, and {world.name} is neither"
        )
    file = structs.replace(read_grid(world.definition), **rules)
    return Definition("toml", world.definition.name, write_grid(file))


def varied_world(world: World, options: Mapping[str, Any]) -> World:
    if rules := {name: value for name, value in options.items() if name in GRID_RULES}:
        world = replace(read_world(with_rules(world, rules)), path=world.path)
    shown = {name: _spelt(value) for name, value in options.items()}
    return replace(world, options=shown) if options else world


def _spelt(value: Any) -> Any:
    is_several = isinstance(value, dict)
    return " ".join(f"{name}={x!r}" for name, x in value.items()) if is_several else value
