"""All that the screen knows of one learner or planner. What a source cannot offer is None."""

from dataclasses import dataclass
from typing import NamedTuple

from tdtui.arrays import Floats
from tdtui.planning.paths import Path
from tdtui.session.view.cells import Cells
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.hints import Hint
from tdtui.session.view.truth import Truth
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Progress(NamedTuple):
    recent: Floats  # returns
    sums: Floats  # of all returns, in buckets
    counts: Floats
    lengths: Floats  # sums, in the same buckets
    marks: list[tuple[int, str]]  # the episodes finished at each switch, and the new algorithm


class Accuracy(NamedTuple):
    steps: Floats
    rms: Floats  # at each of those steps; the last is now
    sampled: bool  # over a spread of the states, not all of them
    best_path: Path | None


class SweepReport(NamedTuple):
    formula: list[str]
    changed: int  # states
    finished: bool


@dataclass(frozen=True, eq=False)
class Lane:
    world: World
    title: str
    about: str
    settings: Settings  # with ε as it is now
    headline: list[str]  # the settings that the status line shows
    adjustable: list[str]  # and those that can be changed
    focus: int  # the state that the panels are about
    cells: Cells
    errors: Floats
    path: Path | None = None
    truth: Truth | None = None
    accuracy: Accuracy | None = None
    predicts: bool = False
    state: int | None = None
    choice: int | None = None
    episodes: int = 0
    total_reward: float = 0.0
    trail: tuple[int, ...] = ()
    falls: tuple[int, ...] = ()  # where the agent has fallen in the last few steps
    explanation: Explanation | None = None
    progress: Progress | None = None
    hint: Hint | None = None
    picture: str = ""  # the world's own drawing of itself
    sweep: SweepReport | None = None
