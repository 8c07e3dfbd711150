"""The form of a lesson file, and reading one."""

from functools import cache, lru_cache
from importlib.resources import files
from typing import Annotated, Any

from msgspec import Meta, Struct

from tdtui.errors import BadInput, naming, unknown
from tdtui.session.view.pseudocode import Stage
from tdtui.text import read_toml
from tdtui.worlds.schema import validate
from tdtui.worlds.world import FELL, GOAL

LAYERS = ("policy", "values", "q", "visits", "exact", "error")
PANELS = ("world", "update", "pseudocode", "q-values", "td-error", "reward")
LINES = {
    stage.name.lower().replace("_", "-"): stage
    for stage in Stage
    if stage not in (Stage.BEGUN, Stage.DONE)
}
EVENTS: dict[str, dict[str, Any]] = {
    "goal": {"event": GOAL},
    "fall": {"event": FELL},
    "exploring": {"exploring": True},
}
LONGEST = 400  # characters of a scene's text with its question or its answer

Count = Annotated[int, Meta(ge=0, le=10**15)]
Place = int | str | list[int]  # a state's number or name, or a cell's row and column


class Scene(Struct, forbid_unknown_fields=True):
    text: str
    question: str = ""
    answer: str = ""  # without one, the next scene is the answer

    # Where the run stands
    episodes: Count = 0  # have been finished
    steps: Count = 0  # have been taken or, with `line`, begun
    line: str = ""
    until: str = ""  # after those episodes and steps, the next time that this happens
    by: Annotated[float, Meta(gt=0, le=1e300)] = 0.01  # the least gap that is a disagreement

    # How it is shown
    layer: str = "policy"
    speed: Annotated[float, Meta(ge=0.01, le=1e12)] = 50
    truth: bool = False
    pseudocode: bool = False
    other_rules: bool = False
    lane: Count = 0
    inspect: Place | None = None
    point: Place | None = None  # or a panel

    @property
    def condition(self) -> dict[str, Any]:
        return {"gap": self.by} if self.until == "disagreement" else EVENTS[self.until]


class Lesson(Struct, forbid_unknown_fields=True):
    title: str
    scenes: list[Any]  # of `Scene`, read one by one so that a mistake has its number
    world: str | dict[str, Any] = ""  # a name, a file beside this one, or a world file's keys
    batch: str = ""  # recorded episodes, in place of a world
    settings: dict[str, Any] = {}
    race: list[str] = []


@cache
def built_in_lessons() -> dict[str, Lesson]:
    """By name, in the order of the numbers that their files begin with."""
    paths = sorted(files("tdtui.session.lessons").iterdir(), key=lambda path: path.name)
    return {
        path.name.partition("-")[2].removesuffix(".toml"): read_lesson(path.read_text("utf-8"))
        for path in paths
        if path.name.endswith(".toml")
    }


@lru_cache(maxsize=2)
def read_lesson(text: str) -> Lesson:
    lesson = validate(read_toml(text), Lesson)
    if bool(lesson.world) == bool(lesson.batch):
        raise BadInput("give one of the keys 'world' and 'batch'")
    if not lesson.scenes:
        raise BadInput("scenes: there are none; begin each with [[scenes]]")
    scenes: list[Scene] = []
    furthest = {"episodes": 0, "steps": 0}
    for number, data in enumerate(lesson.scenes, start=1):
        with naming(f"scene {number}"):
            scenes.append(validate(data, Scene))
            _check(scenes[-1], furthest)
        furthest = {key: max(count, getattr(scenes[-1], key)) for key, count in furthest.items()}
    lesson.scenes = scenes
    return lesson


def _check(scene: Scene, furthest: dict[str, int]) -> None:
    choices = {"layer": LAYERS, "line": LINES, "until": [*EVENTS, "disagreement"]}
    for key, known in choices.items():
        if (value := getattr(scene, key)) and value not in known:
            raise BadInput(f"{key}: {unknown('value', value, known)}")
    if scene.answer and not scene.question:
        raise BadInput("answer: there is no question for it")
    if scene.line and (scene.until or scene.episodes or not scene.steps):
        raise BadInput("line: give `steps` with it, and not `episodes` or `until`")
    if (length := len(scene.question) + max(len(scene.text), len(scene.answer))) > LONGEST:
        raise BadInput(f"text: it shows {length:,} characters, and {LONGEST} fit; split the scene")
    for key, count in furthest.items():
        if 0 < getattr(scene, key) < count:
            raise BadInput(f"{key}: an earlier scene is already at {count:,}")
