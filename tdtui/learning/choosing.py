"""From what the user typed to a method and its settings."""

from collections.abc import Mapping
from typing import Any

from tdtui.errors import BadInput, unknown
from tdtui.learning.catalog import METHODS, Method
from tdtui.learning.own_rule import load_rule
from tdtui.planning.sweeps import PLANNERS
from tdtui.settings import Settings, checked, draw_seed
from tdtui.user_code import names_a_file
from tdtui.worlds.catalog import find_world
from tdtui.worlds.world import World


def usual_spelling(name: str) -> str:
    usual = name.lower().replace("_", "-")
    return "q-learning" if usual == "q" else usual


def find_method(name: str) -> Method:
    """For a name as users type it, or for the path of their own rule."""
    if names_a_file(name):
        return load_rule(name)
    usual = usual_spelling(name)
    if usual in PLANNERS:
        raise BadInput(
            f"{usual} plans from the model and has no episodes: `tdtui solve WORLD` gives its "
            f"answer, and `tdtui WORLD --algo {usual}` shows it sweep by sweep"
        )
    if usual not in METHODS:
        raise unknown("algorithm", name, METHODS)
    return METHODS[usual]


def world_and_seed(
    wanted: Any, env_args: Mapping[str, Any] | None, given: Mapping[str, Any]
) -> tuple[World, dict[str, Any]]:
    """The world, and the settings with a seed among them: it also decides a world's random map."""
    given = checked(given)
    seed = given.get("seed", draw_seed())
    world = find_world(wanted, env_args, seed)
    return world, {"seed": world.defaults.get("seed", seed)} | given


def settings_for(world: World, **given: object) -> Settings:
    """The usual settings, then the world's own, then the user's."""
    settings = Settings(seed=draw_seed()).changed(world.defaults).changed(given)
    return settings.changed({"algo": find_method(settings.algo).name})
