"""Going on with a saved run, from what the user typed beside it."""

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from tdtui.errors import BadInput
from tdtui.learning.choosing import find_method, from_the_user, names_a_rule
from tdtui.session.saving import store
from tdtui.session.saving.named_code import NamedCode, environment_named
from tdtui.session.saving.opening import open_run
from tdtui.session.session import Session
from tdtui.session.setup import planner_named
from tdtui.session.sources.source import Job
from tdtui.settings import SETTINGS
from tdtui.worlds.catalog import find_world
from tdtui.worlds.options import GRID_RULES, OPTIONS, checked_options, flag_of


def resumed(
    save: str,
    world: Any,
    env_args: Mapping[str, Any],
    given: Mapping[str, Any],
    race: Sequence[str],
) -> Session:
    """The settings that are `given` are changes, made at the step where the run left off."""
    # An environment that a program passes has to be read as it was before.
    options = {name: x for name, x in given.items() if name in OPTIONS.keys() - GRID_RULES.keys()}
    given = {name: x for name, x in given.items() if name not in options}
    for name in options if world is None or isinstance(world, str | PathLike) else ():
        raise BadInput(f"a resumed run brings its own world, so {flag_of(name)} cannot apply")
    rules = checked_options({name: x for name, x in given.items() if name in GRID_RULES})
    changes = from_the_user({name: x for name, x in given.items() if name not in GRID_RULES})
    for name in changes:
        if SETTINGS[name].starts_over:
            raise BadInput(f"a resumed run has already begun, so --{name} cannot apply")
    algo, changes = changes.pop("algo", ""), changes | rules
    code = NamedCode([find_method(name) for name in [algo, *race] if names_a_rule(name)])
    if race and not code.rules:
        raise BadInput("a resumed run keeps its learners, so --race cannot apply")
    world_name = ""
    if environment := environment_named(world):
        world_name, code.environment, code.env_args = environment.name, environment, env_args
    elif world is not None:
        code.worlds.append(find_world(world, env_args, options=options, stepped=True))
        world_name = code.worlds[0].name

    path = store.find_save(save, world_name)
    session = open_run(path, code)
    if world_name and world_name != session.source.world.name:
        raise BadInput(f"the run in {path} is on {session.source.world.name}, not {world_name}")
    assert session.source.timeline
    used = {Path(name).name for name in session.source.timeline.used}
    named_again = names_a_rule(algo) and Path(algo).name in used
    switch_to = "" if named_again or not algo else planner_named(algo) or find_method(algo).name
    if switch_to or changes:
        session.opening = _changing(session, session.opening, switch_to, changes)
    return session


def _changing(session: Session, opening: Job | None, algo: str, changes: dict[str, Any]) -> Job:
    """Left until the session is being saved, since a change in the past begins a branch."""
    yield from opening or ()
    if algo:
        session.switch(algo)
    session.tune(changes)
