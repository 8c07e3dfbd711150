"""All that the screen knows of one learner or planner. What a source cannot offer is None."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from tdtui.arrays import Bools, Floats
from tdtui.learning.catalog import Method
from tdtui.planning.paths import Path
from tdtui.session.view.cells import Cells
from tdtui.session.view.explanation import Explanation
from tdtui.session.view.hints import Hint
from tdtui.session.view.truth import Truth
from tdtui.settings import Settings
from tdtui.worlds.world import World

if TYPE_CHECKING:  # they bring in SciPy, which would slow the launch
    from tdtui.checker.live.opinion import Opinion
    from tdtui.checker.verdict import Place, Verdict
    from tdtui.planning.batch import Episode
    from tdtui.planning.bellman import Answer
    from tdtui.planning.score import Score


class Tally(NamedTuple):
    """A number for each episode."""

    recent: Floats  # the latest, one by one
    sums: Floats  # all of them, in buckets
    counts: Floats  # of the episodes in each bucket


class Progress(NamedTuple):
    returns: Tally
    lengths: Tally
    uses: Tally  # of the world's counted action
    fell: Bools  # in each of the recent episodes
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


class BatchReport(NamedTuple):
    episodes: list["Episode"]
    history: Floats  # [pass, state]: the values after each pass so far


class Listing(NamedTuple):
    """The user's own program, at this step."""

    name: str  # of the file
    place: "Place"
    lines: list[str]  # around that place
    current: int  # which of those it is
    opinion: "Opinion | None"
    entries: tuple[str, str]  # the one that it updated, and the one that the book would
    verdict: "Verdict"
    output: list[str]
    ending: str  # once it has taken its last step
    has_raised: bool
    agreed: int  # steps that were just searched for a difference in vain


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
    now: dict[str, float] = field(default_factory=dict)  # what each formula has just come to
    greedy: "Score | None" = None  # what the greedy policy would score
    path: Path | None = None
    truth: Truth | None = None  # if the user has asked for it
    true_values: "Answer | None" = None  # and, in a small world with no map, unasked
    accuracy: Accuracy | None = None
    predicts: bool = False
    method: Method | None = None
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
    batch: BatchReport | None = None
    listing: Listing | None = None
