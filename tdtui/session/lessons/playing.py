"""Going through a lesson's scenes."""

from pathlib import Path
from typing import NamedTuple

from tdtui.errors import naming, unknown
from tdtui.session.history.stops import Stop
from tdtui.session.lessons.reading import (
    LINES,
    PANELS,
    Lesson,
    Scene,
    built_in_lessons,
    read_lesson,
)
from tdtui.session.lessons.staging import staged, state_at, world_of
from tdtui.session.session import Session
from tdtui.session.sources.learners import Learners
from tdtui.session.sources.source import Ability, Job
from tdtui.text import read_text


class Page(NamedTuple):
    """What the lesson's panel shows."""

    title: str
    number: int
    of: int
    text: str
    question: str
    answer: str  # empty until the user has asked for it
    panel: str  # what it points at: a panel,
    state: int | None  # or a state


def begin_lesson(name: str) -> Session:
    """`name` is that of a built-in lesson, or the path of a file."""
    path = Path(name).expanduser()
    if name in built_in_lessons():
        lesson = built_in_lessons()[name]
        return _begun(staged(lesson, world_of(lesson, Path())), name, "")
    if not path.is_file() and not path.suffix and len(path.parts) < 2:
        raise unknown("lesson", name, built_in_lessons())
    text = read_text(path)
    with naming(name):
        lesson = read_lesson(text)
        return _begun(staged(lesson, world_of(lesson, path.parent)), path.stem, text)


def begin_again(session: Session) -> Session:
    lesson, timeline = lesson_of(session), session.source.timeline
    assert lesson
    world = timeline.first_worlds[0] if timeline else None
    return _begun(staged(lesson, world), session.view.lesson, session.view.lesson_file)


def _begun(session: Session, name: str, text: str) -> Session:
    session.view.lesson, session.view.lesson_file = name, text
    first = _scene(session, 0)
    assert first
    _show(session, first, 0)
    if first.episodes or first.steps or first.until:
        session.opening = _run_to(session, first, 0)
    return session


def lesson_of(session: Session) -> Lesson | None:
    view = session.view
    if not view.lesson:
        return None
    return (
        read_lesson(view.lesson_file) if view.lesson_file else built_in_lessons().get(view.lesson)
    )


def page_of(session: Session) -> Page | None:
    lesson, view, scene = lesson_of(session), session.view, _scene(session, session.view.scene)
    if lesson is None or scene is None:
        return None
    panel, state = "", None
    if scene.point in PANELS:
        panel = str(scene.point)
    elif scene.point is not None:
        state = state_at(scene.point, session.source.world)
    return Page(
        title=lesson.title,
        number=view.scene + 1,
        of=len(lesson.scenes),
        text=scene.text,
        question=scene.question,
        answer=scene.answer if view.answered else "",
        panel=panel,
        state=state,
    )


def coming_scene(session: Session) -> Scene | None:
    return _scene(session, session.view.scene + 1)


def go_on(session: Session) -> Job:
    """Show the answer, or run on to the next scene or, after the last, leave the lesson."""
    if _reveal_answer(session):
        return
    if scene := coming_scene(session):
        yield from _run_to(session, scene, session.view.scene + 1)
    else:
        session.view.lesson = ""


def play(session: Session, steps: int) -> bool:
    """Like `Source.play`, but in a lesson it stops at the next answer or scene."""
    if _reveal_answer(session):
        return False
    scene = coming_scene(session)
    if scene is None:
        return session.source.play(steps)
    if not _play_toward(session, scene, steps):
        return True
    _show(session, scene, session.view.scene + 1)
    return False


def _scene(session: Session, index: int) -> Scene | None:
    lesson = lesson_of(session)
    return lesson.scenes[index] if lesson and index < len(lesson.scenes) else None


def _reveal_answer(session: Session) -> bool:
    scene = _scene(session, session.view.scene)
    if scene is None or not scene.answer or session.view.answered:
        return False
    session.view.answered = True
    return True


def _run_to(session: Session, scene: Scene, index: int) -> Job:
    while not _play_toward(session, scene, 2**40):
        yield
    _show(session, scene, index)


def _play_toward(session: Session, scene: Scene, steps: int) -> bool:
    """One short burst, which ends on the scene's very step. Returns whether it is there."""
    source = session.source
    if not isinstance(source, Learners):
        more = session.step < scene.steps and source.play(min(steps, scene.steps - session.step))
        return not more or session.step >= scene.steps
    if not (scene.steps or scene.episodes or scene.until):
        return True

    timeline, whole_steps = source.timeline, scene.steps - 1 if scene.line else scene.steps
    source.finish_step()
    exact = scene.steps and not (scene.episodes or scene.until)
    if exact and timeline.step > whole_steps and Ability.REWIND in source.abilities:
        for _ in source.go_to(whole_steps):  # the text is about that step, and the user is past it
            pass

    slowest = min(range(source.lane_count), key=lambda lane: timeline.runs[lane].episodes)
    if timeline.runs[slowest].episodes < scene.episodes:
        timeline.advance(steps, Stop(source.world, episodes=scene.episodes), slowest)
    elif timeline.step < whole_steps:
        timeline.advance(min(steps, whole_steps - timeline.step))
    elif scene.until:
        stop = source.stop_for(scene.lane, **scene.condition)
        timeline.advance(steps, stop, scene.lane)
        return stop.hit

    episodes = min(run.episodes for run in timeline.runs)
    arrived = episodes >= scene.episodes and timeline.step >= whole_steps and not scene.until
    if arrived and scene.line:
        source.go_to_line(scene.lane, LINES[scene.line])
    return arrived


def _show(session: Session, scene: Scene, index: int) -> None:
    view = session.view
    view.scene, view.answered = index, False
    view.layer, view.speed, view.truth, view.lane = (
        scene.layer,
        scene.speed,
        scene.truth,
        scene.lane,
    )
    view.pseudocode, view.other_rules = scene.pseudocode, scene.other_rules
    view.cursor = None if scene.inspect is None else state_at(scene.inspect, session.source.world)
