"""Beginning a session, alone or as a race."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from tdtui.errors import BadInput
from tdtui.learning.choosing import find_method, settings_for, unused_policy, usual_spelling
from tdtui.learning.own_rule import Rule
from tdtui.planning.sweeps import PLANNERS
from tdtui.session.history.history import History
from tdtui.session.history.timeline import Timeline
from tdtui.session.session import Session
from tdtui.session.sources.learners import Learners
from tdtui.settings import Settings, checked, draw_seed, spell_value, varied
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
    settings = [settings_for(world, **given | own) for own in map(racer_settings, race or [""])]
    rules = [method for each in settings if (method := find_method(each.algo)).is_own]
    session = Session(Learners(Timeline(History(world, settings, rules=rules))))
    if reason := unused_policy(settings):
        session.notices.append(f"{reason}: press {{key:td0}}.")
    if planner:
        session.switch(planner)
    return session


def planner_named(name: str) -> str | None:
    return usual_spelling(name) if usual_spelling(name) in PLANNERS else None


def settings_of(session: Session) -> list[Settings]:
    """Each learner's, as the user last set them."""
    timeline = session.source.timeline
    if timeline is None:
        raise BadInput(f"{session.source.title} has no learners of its own")
    return [
        run.settings.changed({"algo": run.method.given_as})
        if isinstance(run.method, Rule)
        else run.settings
        for run in timeline.runs
    ]


def race_of(old: Session, racers: Sequence[str]) -> Session:
    """A new session with these learners, in the old one's world and with its settings."""
    shared = settings_of(old)[old.view.lane].as_dict()
    if len(racers) == 1:
        shared, racers = shared | racer_settings(racers[0]), []
    elif not racers:
        raise BadInput("name at least one learner")
    session = new_session(old.source.world, shared, racers)
    session.view.speed = old.view.speed
    return session


def spell_racers(settings: Sequence[Settings]) -> list[str]:
    """As they would be typed, each with the settings that set it apart."""
    names = varied(settings)
    return [
        ":".join([each.algo, *(f"{name}={spell_value(each.as_dict()[name])}" for name in names)])
        for each in settings
    ]


def racer_settings(text: str) -> dict[str, Any]:
    algo, *own = re.split(r":(?=[\w-]+=)", text)
    return checked({"algo": algo or None} | dict(each.split("=", 1) for each in own))
