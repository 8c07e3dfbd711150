"""The user's own program, which takes a step whenever the screen asks for one."""

from dataclasses import replace
from time import monotonic
from typing import Any

from tdtui.checker.launching import GRACE, TIME_LIMIT
from tdtui.checker.live.moments import Moment
from tdtui.checker.live.opinion import Comparer
from tdtui.checker.live.running import Running
from tdtui.errors import BadInput
from tdtui.session.sources.program.atlas import Atlas
from tdtui.session.sources.program.history import History
from tdtui.session.sources.program.lane import program_lane
from tdtui.session.sources.program.places import Place, Terms, Walk
from tdtui.session.sources.program.table import TheirTable
from tdtui.session.sources.source import Ability, Job, Source
from tdtui.session.view.choices import View
from tdtui.session.view.lane import Lane, Listing
from tdtui.session.view.truth import Oracle
from tdtui.worlds.world import World

BURST = 0.01  # seconds
SEARCHED = 20_000  # steps, in one search for a difference
SHOWN_LINES = 40  # of the source, on each side of the update


class Program(Source):
    def __init__(self, running: Running, algo: str | None, seed: int) -> None:
        self.running, self.algo, self.seed = running, algo, seed
        self._step = 0
        self._held: Moment | None = None  # until the next shows where it led
        self._agreed = 0  # steps in the last search, if it found no difference
        deadline = monotonic() + TIME_LIMIT + GRACE
        while (first := running.peek(BURST)) is None:
            if running.is_over or monotonic() > deadline:
                raise BadInput(f"{self.title} took no step. {running.ending}")
        self.history = self._begin(first)

    @property
    def world(self) -> World:
        return self.history.atlas.world

    @property
    def title(self) -> str:
        return self.running.source.path.name

    @property
    def step(self) -> int:
        return self._step

    @property
    def abilities(self) -> set[Ability]:
        return {Ability.COMPARE}

    def why_not(self, ability: Ability) -> str:
        return f"This is {self.title} running as it is written, so {ability.value} does not apply."

    def state(self, lane: int) -> int:
        return self.history.atlas.numbers[self.history.here]

    def play(self, steps: int) -> bool:
        goal, deadline, self._agreed = self._step + steps, monotonic() + BURST, 0
        while self._step < goal and monotonic() < deadline and self._take_a_step():
            pass
        return not self._is_over

    def finish_episode(self, lane: int) -> Job:
        history, episodes = self.history, self.history.episodes
        while self.history is history and history.episodes == episodes and self.play(1):
            yield

    def until(self, lane: int, **_: Any) -> Job:
        """An update differs from the book's."""
        first, self._agreed = self._step, 0
        while self._step < first + SEARCHED and not self._is_over:
            deadline = monotonic() + BURST
            while monotonic() < deadline and self._take_a_step():
                if self.history.last and self.history.last.opinion.finding:
                    return
            yield
        self._agreed = self._step - first

    def lanes(self, view: View, extent: tuple[int, int], oracle: Oracle) -> list[Lane]:
        lane = program_lane(self.history, self._step, self.seed, view, extent, oracle)
        return [replace(lane, listing=self._listing())]

    @property
    def _is_over(self) -> bool:
        return self._held is None and self.running.is_over

    def _take_a_step(self) -> bool:
        if self._held is None:
            self._held = self.running.take(BURST)
        following = self.running.peek(BURST)
        if self._held is None or (following is None and not self.running.is_over):
            return False
        moment, self._held = self._held, None
        if moment.learning.number != self.history.table.learning.number:
            self.history = self._begin(moment)
        self.history.table.learning = moment.learning
        self.history.add(moment, following)
        self._step += 1
        self.running.show_output_through(self._step)
        return True

    def _begin(self, first: Moment) -> History:
        reading = first.learning.reading
        terms = Terms(reading)
        start = terms.walk(first, None, (0,))
        facts = {"name": self.title} | reading.part.world
        atlas = Atlas(facts, _walks_seen(terms, first) or [start], self.running.model)
        comparer = Comparer(reading, self.running.verdict, self.algo)
        return History(TheirTable(first.learning, terms, atlas), comparer, start.before)

    def _entries(self) -> tuple[str, str]:
        """The one that was updated and the one for S and A, as the code would spell them."""
        last, terms = self.history.last, self.history.terms
        s = last and last.moment.situation
        if last is None or not terms.reading.situations:
            return "", ""
        site = terms.reading.sites[s.store.site] if s and s.store else terms.reading.site
        name = site.table.removeprefix("self.")[:12]

        def entry(place: Place, action: Any) -> str:
            keys = place if terms.layout.predicts else (*place, action)
            return f"{name}[{', '.join(map(str, keys))}]"

        updated = entry(terms.layout.key(s), s.store.column) if s and s.store else ""
        return updated, entry(last.walk.before, last.walk.action)

    def _listing(self) -> Listing:
        last, reading, source = (
            self.history.last,
            self.history.comparer.reading,
            self.running.source,
        )
        error = self.running.error if self._is_over else None
        if error and error.line:
            file, line = error.file, error.line
        elif last and last.moment.situation and last.moment.situation.store:
            file, line = reading.sites[last.moment.situation.store.site][:2]
            finding = last.opinion.finding
            if finding and finding.place and bool(finding.place.file) != source.is_main(file):
                line = finding.place.running_line
        elif last and last.moment.move:
            file, line = last.moment.move.step[:2]
        elif reading.first_step and not reading.situations:
            file, line = reading.first_step[:2]
        else:
            file, line = reading.site[:2]
        place, lines = source.place(file, line), source.lines_of(file)
        assert place
        above = min(SHOWN_LINES, place.line - 1)
        return Listing(
            name=place.file or self.title,
            place=place,
            lines=lines[line - 1 - above : line + SHOWN_LINES],
            current=above,
            opinion=last and last.opinion,
            entries=self._entries(),
            verdict=self.running.verdict,
            output=list(self.running.output),
            ending=self.running.ending if self._is_over else "",
            has_raised=error is not None,
            agreed=self._agreed,
        )


def _walks_seen(terms: Terms, first: Moment) -> list[Walk]:
    """In the check. Where it ended an episode early, that says nothing of the world."""
    reading, walks = terms.reading, []
    seen = [Moment(move, move.situation, first.learning) for move in reading.moves]
    seen = seen or [Moment(None, s, first.learning) for s in reading.situations if not s.move]
    here = terms.walk(first, None, (0,)).before
    for moment, following in zip(seen, [*seen[1:], None], strict=False):
        walk = terms.walk(moment, following, here)
        if moment.move and moment.move.step.staged:
            walk = walk._replace(terminated=False, truncated=True)
        walks.append(walk)
        here = walk.after or walk.before
    return walks
