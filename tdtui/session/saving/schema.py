"""What a saved run holds, in format 2. It is data only, and nothing here is a class of the program.

A new field needs a default, so that earlier files still open. A change of meaning needs a new
format, and a step in `migrations.py`.
"""

from typing import Any, Literal

from msgspec import Struct, field

FORMAT = 2


class Label(Struct):
    """Enough to list a run, and to weigh it when the disk's budget is spent."""

    format: int
    title: str = ""
    world: str = ""
    details: str = ""
    furthest: int | None = None
    edited: bool = False


class Array(Struct):
    """A place in the file's one block of numbers."""

    dtype: Literal["<f8", "<i8", "<i4", "|b1"]
    offset: int
    length: int


Value = bool | int | float | Array | None  # None stands for NaN or ∞


class Recipe(Struct):
    """How a Gymnasium world was made."""

    arguments: dict[str, str] = {}  # as Python literals
    seed: int = 0
    options: dict[str, str] = {}  # likewise; such as its bins


class World(Struct):
    kind: Literal["toml", "map", "transitions", "gymnasium"]
    name: str
    text: str


class Event(Struct, tag=str.lower):
    step: int


class Tune(Event):
    lane: int
    changes: dict[str, Any]
    episodes: int = 0


class Edit(Event):
    world: World
    forgets_model: bool = False


class Drive(Event):
    action: int


class Checkpoint(Struct):
    step: int
    learners: list[dict[str, Value]]  # by the names in `names.py`


class Sample(Struct):
    step: int
    values: list[Array]


class View(Struct):
    layer: str = "policy"
    speed: float | None = 50
    truth: bool = False
    driving: bool = False
    lane: int = 0
    cursor: int | None = None
    pseudocode: bool = False
    other_rules: bool = False
    lesson: str = ""
    lesson_file: str = ""
    scene: int = 0
    answered: bool = False


class Sweep(Struct):
    count: int
    v: Array
    q: Array
    pi: Array
    changed: Array
    largest_changes: Array
    corrected: bool = False
    finished: bool = False


class Planner(Struct):
    name: str
    count: int
    sweeps: list[Sweep] = []  # from the last of these that is not beyond `count`, it sweeps on


class Run(Struct):
    world: World
    settings: list[dict[str, Any]]  # of each learner, at the beginning
    step: int = 0
    furthest: int = 0
    events: list[Tune | Edit | Drive] = []
    checkpoints: list[Checkpoint] = []  # `step` is replayed from the last that is not beyond it
    samples: list[Sample] = []
    view: View = field(default_factory=View)
    planner: Planner | None = None
    recipe: Recipe | Literal["unknown"] | None = None  # None for an object that a program passed
    rules: dict[str, list[str]] = {}  # the parameters of each of the user's own
    begins_episode: bool = False  # the episode that was under way cannot go on
