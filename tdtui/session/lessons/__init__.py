"""Guided lessons, read from the files in this folder."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

import msgspec

from tdtui.errors import unknown
from tdtui.session.history.stops import Stop
from tdtui.session.session import Session
from tdtui.session.setup import new_session
from tdtui.session.sources.learners import Learners
from tdtui.session.sources.source import Job
from tdtui.worlds.catalog import built_in


class Scene(msgspec.Struct, forbid_unknown_fields=True):
    text: str
    episodes: int = 0  # have been finished when the text is shown
    layer: str = "policy"
    speed: float = 50
    truth: bool = False
    lane: int = 0
    inspect: int | None = None  # a state


class Lesson(msgspec.Struct, forbid_unknown_fields=True):
    title: str
    world: str
    settings: dict[str, Any]
    scenes: list[Scene]
    race: list[str] = []


@cache
def lessons() -> dict[str, Lesson]:
    """By name, in the order of the numbers that their files begin with."""
    paths = sorted(files(__name__).iterdir(), key=lambda path: path.name)
    return {
        path.name.partition("-")[2].removesuffix(".toml"): msgspec.convert(
            tomllib.loads(path.read_text(encoding="utf-8")), Lesson
        )
        for path in paths
        if path.name.endswith(".toml")
    }


def begin_lesson(name: str) -> Session:
    if name not in lessons():
        raise unknown("lesson", name, lessons())
    lesson = lessons()[name]
    session = new_session(built_in(lesson.world), lesson.settings, lesson.race)
    session.view.lesson = name
    _show(session, 0)
    return session


def scenes(session: Session) -> list[Scene]:
    lesson = lessons().get(session.view.lesson) if session.view.lesson else None
    return lesson.scenes if lesson else []


def coming_scene(session: Session) -> Scene | None:
    return next(iter(scenes(session)[session.view.scene + 1 :]), None)


def next_scene(session: Session) -> Job:
    """Run on to the next scene or, after the last, leave the lesson."""
    scene = coming_scene(session)
    if scene is None:
        session.view.lesson = ""
        return
    while not _reached(session, scene):
        _play_toward(session, scene, 2**40)
        yield
    _show(session, session.view.scene + 1)


def play(session: Session, steps: int) -> bool:
    """Like `Source.play`, but in a lesson it stops at the next scene."""
    scene = coming_scene(session)
    if scene is None or not isinstance(session.source, Learners):
        return session.source.play(steps)
    if not _reached(session, scene):
        _play_toward(session, scene, steps)
    if _reached(session, scene):
        _show(session, session.view.scene + 1)
        return False
    return True


def _play_toward(session: Session, scene: Scene, steps: int) -> None:
    """One burst, which ends on the very step at which the slowest learner gets to the scene."""
    timeline = session.source.timeline
    assert timeline
    runs = timeline.runs
    slowest = min(range(len(runs)), key=lambda lane: runs[lane].episodes)
    timeline.advance(steps, Stop(runs[0].world, episodes=scene.episodes), slowest)


def _reached(session: Session, scene: Scene) -> bool:
    assert session.source.timeline
    return all(run.episodes >= scene.episodes for run in session.source.timeline.runs)


def _show(session: Session, number: int) -> None:
    view, scene = session.view, scenes(session)[number]
    view.scene, view.layer, view.speed = number, scene.layer, scene.speed
    view.truth, view.lane, view.cursor = scene.truth, scene.lane, scene.inspect
