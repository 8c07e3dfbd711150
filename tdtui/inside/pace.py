"""When enough has been seen. It counts, and never looks at the clock, so a verdict never varies.

A program may train for hours, or train several learners in turn. Each gets a *part* of the record.
Once a part is long enough, the loops that were making it are hurried to their ends. A program that
learns too briefly is run again, with its loops prolonged.
"""

from __future__ import annotations

from typing import Any, Iterator

ENOUGH, MOST = 4000, 12_000  # updates in a part; the second where episodes seldom end
WANTED = 1000  # updates, for which a program is kept going
LEAST = 10  # updates, to count as learning
ENDINGS = 8  # that are worth waiting for
IDLE = 2500  # steps with no update, as in a test of what was learned
SPINNING = 20_000  # passes of a loop in which nothing is heard of, such as a greedy walk in circles
SETTLED = 100  # updates, after which a new table is another learner's
MOST_PARTS = 8
FEW = 8  # a loop over so few things may be over algorithms, and is left to finish


class Endless(Exception):
    pass


class Loop:
    def __init__(self, work: int, things: Any) -> None:
        """`things` is None for a `while`."""
        self.first_work = work  # done when it was entered
        self.passes = 0
        self.is_short = isinstance(things, (list, tuple, dict, range)) and len(things) <= FEW
        self.may_be_endless = things is None


class Pace:
    def __init__(self, manner: str) -> None:
        self.hurries, self.prolongs = manner != "live", manner == "prolonged"
        self.hurrying = self.has_hurried = False
        self.is_silent = False  # for as long as nothing that happens is of interest
        self.has_learned = False
        self.parts = self.work = 0
        self._loops: dict[int, Loop] = {}
        self._episode_loops: set[int] = set()  # that have had updates inside them
        self.restarts = 0  # of those
        self.resets = 0  # of the world
        self._tables: set[int] = set()
        self._sites: dict[int, set[int]] = {}  # the first few tables that each has updated
        self.begin_part()

    def begin_part(self) -> None:
        self.parts += 1
        self.hurrying = False
        self.steps = self.learning_steps = self.idle = self.endings = 0
        self._counts: dict[int, int] = {}
        self.updates = 0

    def note_step(self, is_an_end: bool) -> None:
        self.work += 1
        self.steps += 1
        self.idle += 1
        self.endings += is_an_end
        if self.idle > IDLE:
            self.hurry()

    def note_update(self, site: int, table: int) -> bool:
        """Returns whether it begins a new part."""
        known = self._sites.setdefault(site, set())
        is_another = table not in self._tables and len(known) <= 2 * self.parts
        may_begin = self.parts < (MOST_PARTS if known else 2 * MOST_PARTS)
        begins = is_another and may_begin and self.updates >= SETTLED and not self.is_silent
        if begins:
            self.begin_part()
        elif is_another and self.updates >= SETTLED:  # it is one learner too many
            self.updates = max(self.updates, MOST)
        if len(known) <= 4 * MOST_PARTS:
            known.add(table)
        self._tables.add(table)
        self._counts[site] = self._counts.get(site, 0) + 1
        self.learning_steps += self.idle > 0
        self.updates = max(self.updates, self._counts[site], self.learning_steps)
        self.work += 1
        self.idle, self.hurrying = 0, self.is_silent
        self.has_learned |= self.updates >= LEAST
        waits_for_endings = self.endings < ENDINGS and self.parts == 1
        if self.updates >= (
            MOST if waits_for_endings else ENOUGH if self.parts < 4 else ENOUGH // 2
        ):
            self.hurry()
        return begins

    def hurry(self) -> None:
        self.hurrying = self.hurries
        self.has_hurried |= self.hurries

    def enter(self, loop: int, things: Any) -> Any:
        if loop in self._episode_loops:
            self.restarts += 1
            self.endings += not self.steps
        self._loops[loop] = Loop(self.work, things)
        return self._prolonged(things) if self.prolongs and type(things) is range else things

    def _prolonged(self, episodes: range) -> Iterator[int]:
        """A loop over episodes that is too short to tell anything is gone through again."""
        for _ in range(WANTED):
            part, updates, begun = self.parts, self.updates, self.restarts + self.resets
            yield from episodes
            is_over_episodes = self.restarts + self.resets - begun >= len(episodes) - 1
            if not (is_over_episodes and part == self.parts and updates < self.updates < WANTED):
                return
            self.has_hurried = True  # so what goes wrong from here on may be our doing

    def leave(self, number: int) -> bool:
        loop = self._loops[number]
        loop.passes += 1
        if loop.first_work == self.work:
            if self.hurries and loop.may_be_endless and loop.passes > 10 * SPINNING:
                raise Endless(f"a loop went round {10 * SPINNING:,} times, and took no step")
            return self.hurries and self.updates > 0 and loop.passes > SPINNING
        self._episode_loops.add(number)
        return self.hurrying and loop.passes > 2 and not loop.is_short

    def excuses(self, number: int) -> bool:
        """Our hurry may break what follows one algorithm's run, and the next must still run."""
        loop = self._loops[number]
        return self.has_hurried and loop.is_short and self.work > loop.first_work

    def passes_of(self, number: int) -> int:
        return self._loops[number].passes
