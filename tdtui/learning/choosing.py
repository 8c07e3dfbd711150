"""From what the user typed to a method and its settings."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

from tdtui.accepting import FURTHEST
from tdtui.errors import BadInput, unknown
from tdtui.inside.functions import TARGET_PARAMETERS, innermost
from tdtui.learning.catalog import METHODS, Method
from tdtui.learning.own_rule import Rule, load_rule, rule_of
from tdtui.planning.given_policy import chances_of, check_coverage, loaded
from tdtui.planning.sweeps import PLANNERS
from tdtui.settings import Settings, checked, draw_seed
from tdtui.user_code import names_a_file, wanted_parameters
from tdtui.worlds.catalog import find_world
from tdtui.worlds.options import OPTIONS
from tdtui.worlds.world import World

POLICIES = ("policy", "behaviour")  # the settings


_passed: dict[str, Rule] = {}  # functions from Python, which settings know by name as they do files


def name_of(algo: Any) -> Any:
    """What settings call an algorithm. A function is `its_name()`."""
    if not callable(algo):
        return algo
    if not inspect.isfunction(inner := innermost(algo)):
        raise BadInput(f"algo is a name, a file or a function, not {algo!r:.60}")
    name = f"{inner.__name__.strip('<>')}()"
    _passed[name] = rule_of(name, algo, wanted_parameters(algo, TARGET_PARAMETERS))
    return name


def names_a_rule(name: str) -> bool:
    return names_a_file(name) or name in _passed


def usual_spelling(name: str) -> str:
    usual = name.lower().replace("_", "-")
    return "q-learning" if usual == "q" else usual


def find_method(name: str) -> Method:
    """For a name as users type it, or for the path of their own rule."""
    if names_a_file(name):
        return load_rule(name)
    if name in _passed:
        return _passed[name]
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
    """The world, and the settings with a seed among them: it also decides a world's random map.

    Any of the world's own options among those `given` go to the world.
    """
    options = {name: value for name, value in given.items() if name in OPTIONS}
    given = checked({name: value for name, value in given.items() if name not in OPTIONS})
    seed = given.get("seed", draw_seed())
    world = find_world(wanted, env_args, seed, options)
    return world, {"seed": world.defaults.get("seed", seed)} | given


def from_the_user(given: Mapping[str, Any]) -> dict[str, Any]:
    """Checked, and with any policy's file read. A save or a world must never name one to open."""
    settings = checked(given)
    return settings | {name: loaded(settings[name]) for name in POLICIES if name in settings}


def settings_for(world: World, **given: object) -> Settings:
    """The usual settings, then the world's own, then the user's. A policy is there to predict."""
    own = from_the_user(given)
    settings = Settings(seed=draw_seed()).changed(world.defaults).changed(own)
    method = find_method(settings.algo)
    if settings.gives_a_policy and "algo" not in own and not method.predicts:
        method = METHODS["td0"]
    return settings.changed({"algo": method.name})


def check_together(
    world: World, settings: Settings, method: Method, episodes: int = FURTHEST
) -> None:
    """Refuse settings that are each sound, but do not suit each other or the world."""
    settings.check_formulas(episodes)
    if settings.is_softmax and isinstance(method, Rule) and "epsilon" in method.parameters:
        raise BadInput(f"{method.title} takes epsilon, and softmax has none")
    if not settings.gives_a_policy:
        return
    pi = chances_of(settings.policy, world, settings.gamma)
    if settings.is_off_policy:
        if method.predicts and not method.corrects_for_behaviour:
            raise BadInput(f"only td0 corrects for a behaviour, and {method.title} does not")
        check_coverage(pi, chances_of(settings.behaviour, world, settings.gamma), world)


def unused_policy(several: Sequence[Settings]) -> str:
    """What to say if a policy is given, and none of these predicts."""
    if any(each.gives_a_policy for each in several):
        methods = [find_method(each.algo) for each in several]
        if not any(method.predicts for method in methods):
            return (
                f"{methods[0].title} learns its own policy; a given one is for td0, mc and the like"
            )
    return ""
