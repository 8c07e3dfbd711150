"""What the user can say about a world beside its name. Each is a flag and a keyword in Python."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from msgspec import structs

from tdtui.accepting import Range
from tdtui.errors import BadInput, unknown
from tdtui.settings import SHARE, Setting
from tdtui.text import LARGEST
from tdtui.worlds.reader import read_grid, read_world, write_grid
from tdtui.worlds.world import Definition, World

GRID_RULES = {
    "slip": Setting("slip", "chance that a move turns aside", SHARE),
    "step_reward": Setting(
        "step reward", "what a step on the floor pays", Range(-LARGEST, LARGEST)
    ),
}
OPTIONS = GRID_RULES


def checked_options(given: Mapping[str, Any]) -> dict[str, Any]:
    for name in given.keys() - OPTIONS.keys():
        raise unknown("option", name, OPTIONS)
    return {name: OPTIONS[name].accepts.read(name, x) for name, x in given.items() if x is not None}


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
    return replace(world, options=options) if options else world
