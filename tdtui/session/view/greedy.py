"""What each learner's greedy policy would score, worked out in the background."""

from collections.abc import Callable
from concurrent.futures import Future
from functools import partial
from time import monotonic, sleep
from typing import TYPE_CHECKING
from zlib import crc32

from tdtui.arrays import Floats
from tdtui.background import in_background
from tdtui.errors import BadInput
from tdtui.learning.loop import Run
from tdtui.worlds.world import QUICK_STATES, World

if TYPE_CHECKING:
    from tdtui.planning.score import Score

Key = tuple[World, int, int]  # with the limit on steps, and a checksum of the policy

REST = 20  # times as long as a score took, before the next: learning must not notice the work
LONGEST_REST = 2.0  # seconds


class GreedyScores:
    """While a run plays, a score may be a moment old. Once it pauses, the score catches up."""

    def __init__(self, on_news: Callable[[], None]) -> None:
        self._on_news = on_news
        self._known: dict[int, tuple[Key, Score | None]] = {}  # by lane, with what it is of
        self._work: Future[None] | None = None
        self._rested = 0.0

    def score(self, lane: int, run: Run) -> "Score | None":
        world = run.world
        if world.model is None or world.states > QUICK_STATES or run.method.predicts:
            return None
        if world.most_actions == 1 or not run.episodes:
            return None
        q = run.agent.Q.values
        best = world.is_largest(q)
        key = world, run.max_steps, crc32(best.data)
        known_for, score = self._known.get(lane, (None, None))
        if known_for != key and (self._work is None or self._work.done()):
            self._work = in_background(
                partial(self._find, lane, key, world, best.astype(float), run.max_steps)
            )
            self._work.add_done_callback(lambda _: self._on_news())
        return score if known_for and known_for[0] is world else None

    def _find(self, lane: int, key: Key, world: World, q: Floats, max_steps: int) -> None:
        from tdtui.planning.score import greedy_chances, score_of

        sleep(max(0.0, self._rested - monotonic()))
        started = monotonic()
        try:
            self._known[lane] = key, score_of(world, greedy_chances(world, q), 1.0, max_steps)
        except BadInput:  # its episodes last too long to tell
            self._known[lane] = key, None
        self._rested = monotonic() + min(REST * (monotonic() - started), LONGEST_REST)
