"""From a lesson to a session at its beginning, having checked that each scene can be shown."""

from pathlib import Path

from tdtui.accepting import Policies
from tdtui.errors import BadInput, naming, unknown
from tdtui.learning.choosing import POLICIES
from tdtui.session.lessons.reading import LINES, PANELS, Lesson, Place, Scene
from tdtui.session.session import Session
from tdtui.session.setup import new_session, racer_settings
from tdtui.session.sources.learners import Learners
from tdtui.session.view.pseudocode import pseudocode
from tdtui.settings import Settings, checked
from tdtui.user_code import names_a_file
from tdtui.worlds.catalog import find_world
from tdtui.worlds.names import BUILT_IN, FROM_GYMNASIUM
from tdtui.worlds.reader import read_world
from tdtui.worlds.world import Definition, World


def world_of(lesson: Lesson, folder: Path) -> World | None:
    """A lesson is only data, so it cannot name an environment that would have to be imported."""
    with naming("world"):
        if isinstance(lesson.world, dict):
            import tomli_w

            return read_world(Definition("toml", "lesson", tomli_w.dumps(lesson.world)))
        if not lesson.world:
            return None
        if lesson.world in (*BUILT_IN, *FROM_GYMNASIUM):
            return find_world(lesson.world)
        if names_a_file(str(folder / lesson.world)):
            raise BadInput("a lesson cannot name code to run")
        if not (folder / lesson.world).is_file():
            names = [*BUILT_IN, *FROM_GYMNASIUM]
            raise unknown("world", lesson.world, names, f"there is no such file in {folder}")
        return find_world((folder / lesson.world).absolute())


def staged(lesson: Lesson, world: World | None) -> Session:
    with naming("settings"):
        settings = checked({"seed": 1} | lesson.settings)
    for key, names in (("settings", [settings.get("algo", "")]), ("race", lesson.race)):
        if any(names_a_file(name) or ".py" in name.lower() for name in names):
            raise BadInput(f"{key}: a lesson cannot name code to run")
    for own in (settings, *map(racer_settings, lesson.race)):
        if any(
            isinstance(own.get(name), str) and own[name] not in Policies.words for name in POLICIES
        ):
            raise BadInput("a lesson cannot name a policy's file; write its rows in the lesson")
    if world is None:
        session = _batch_session(lesson, Settings().changed(settings))
    else:
        with naming("race" if lesson.race else "settings"):
            session = new_session(world, settings, lesson.race)
    for number, scene in enumerate(lesson.scenes, start=1):
        with naming(f"scene {number}"):
            _check(scene, session)
    return session


def state_at(place: Place, world: World) -> int:
    if isinstance(place, list):
        board = world.board
        if board is None or len(place) != 2:
            raise BadInput("a cell is [row, column], in a world with a map")
        row, column = place
        if not (0 <= row < board.height and 0 <= column < board.width):
            last = f"[{board.height - 1}, {board.width - 1}]"
            raise BadInput(f"{place} is off the map, which runs from [0, 0] to {last}")
        return board.state(row, column)
    if isinstance(place, str):
        if place not in world.names:
            raise unknown("name", place, [*PANELS, *world.names])
        return list(world.names).index(place)
    if not 0 <= place < world.states:
        raise BadInput(f"the states are numbered from 0 to {world.states - 1:,}")
    return place


def _batch_session(lesson: Lesson, settings: Settings) -> Session:
    from tdtui.planning.episodes import read_episodes  # SciPy would slow every other launch
    from tdtui.session.sources.batch import Batch

    with naming("batch"):
        return Session(Batch(read_episodes(lesson.batch), settings))


def _check(scene: Scene, session: Session) -> None:
    source = session.source
    if scene.lane >= source.lane_count:
        raise BadInput(f"lane: the learners are numbered from 0 to {source.lane_count - 1}")
    for key, place in (("inspect", scene.inspect), ("point", scene.point)):
        if place is not None and not (key == "point" and place in PANELS):
            with naming(key):
                state_at(place, source.world)
    if not isinstance(source, Learners):
        for key in ("episodes", "line", "until"):
            if getattr(scene, key):
                raise BadInput(f"{key}: with {source.title}, a scene goes by `steps` alone")
        return
    run = source.timeline.runs[scene.lane]
    stages = [line.stage for line in pseudocode(run.method, run.settings)]
    if scene.line and LINES[scene.line] not in stages:
        own = ", ".join(name for name, stage in LINES.items() if stage in stages)
        raise BadInput(f"line: {run.method.title} has only these: {own}")
    if scene.until:
        with naming("until"):
            source.stop_for(scene.lane, **scene.condition)
