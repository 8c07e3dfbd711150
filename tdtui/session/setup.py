"""Beginning a session: alone, as a race, or over again."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from tdtui.errors import BadInput
from tdtui.learning.algorithms import find_algorithm
from tdtui.learning.run import settings_for
from tdtui.session.session import Session
from tdtui.session.sweeps import PLANNERS
from tdtui.session.timeline import Timeline
from tdtui.settings import checked, draw_seed
from tdtui.worlds.world import World

MOST_RACERS = 4


def new_session(world: World, given: Mapping[str, Any], race: Sequence[str] = ()) -> Session:
    """Each of `race` is an algorithm with any settings of its own: `sarsa:alpha=0.1`."""
    given = checked(given)
    given.setdefault("seed", world.defaults.get("seed", draw_seed()))
    planner = planner_named(given.get("algo", ""))
    if planner:
        del given["algo"]
    if race and not 2 <= len(race) <= MOST_RACERS:
        raise BadInput(f"a race has 2 to {MOST_RACERS} learners, as in sarsa,q-learning")
    settings = [settings_for(world, **given | own) for own in map(_racer, race or [""])]
    session = Session(Timeline(world, settings, [find_algorithm(each.algo) for each in settings]))
    if planner:
        session.switch(planner)
    return session


def planner_named(name: str) -> str | None:
    usual = name.lower().replace("_", "-")
    return usual if usual in PLANNERS else None


def started_over(old: Session, changes: Mapping[str, Any]) -> Session:
    """The world and settings as they are now, with nothing learned."""
    timeline = old.timeline
    everyone = {name: value for name, value in changes.items() if name == "seed"}
    settings = [
        run.settings.changed(changes if run is old.run else everyone) for run in timeline.runs
    ]
    rules = list(timeline.algorithms.values())
    view = replace(old.view, lesson="", scene=0)
    session = Session(Timeline(timeline.world, settings, rules), view)
    if old.sweeps:
        session.switch(old.sweeps.name)
    return session


def race_of(old: Session, racers: Sequence[str]) -> Session:
    """A new session with these learners, in the old one's world and with its settings."""
    shared = old.run.settings.as_dict()
    if len(racers) == 1:
        shared, racers = shared | _racer(racers[0]), []
    elif not racers:
        raise BadInput("name at least one learner")
    session = new_session(old.run.world, shared, racers)
    session.view.speed = old.view.speed
    return session


def _racer(text: str) -> dict[str, Any]:
    algo, *own = re.split(r":(?=[\w-]+=)", text)
    return checked({"algo": algo or None} | dict(each.split("=", 1) for each in own))
