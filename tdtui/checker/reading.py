"""One learner in a program, as it has been read: its updates, and the formula that they follow."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import Any

from tdtui.checker import claims
from tdtui.checker.fitting import Fit, Term, best_fit, ordinary
from tdtui.checker.layouts import layouts_of
from tdtui.checker.loose_fitting import loose_fit
from tdtui.checker.record import Part, Record, Site, Step, Store
from tdtui.checker.situations import Follower, Layout, Move, Situation, is_whole
from tdtui.checker.source import Source
from tdtui.checker.verdict import Place
from tdtui.inside.stores import TABLE

TARGET_LINES = 12  # above an update, in which its target is looked for


@dataclass
class Reading:
    source: Source
    sites: dict[int, Site]
    part: Part
    layout: Layout
    situations: list[Situation]
    moves: list[Move] = field(default_factory=list)  # of the episodes in which it learned
    extra_updates: int = 0  # that had no step of their own
    first_value: float = 0.0
    fit: Fit | None = None
    is_a_target: bool = False  # a function that only works out targets

    @property
    def is_one_step(self) -> bool:
        return self.extra_updates <= len(self.situations) // 10

    @cached_property
    def first_step(self) -> Step | None:
        return next((event for event in self.part.events if isinstance(event, Step)), None)

    @property
    def has_steps(self) -> bool:
        return self.first_step is not None

    @property
    def given(self) -> dict[str, Any]:
        return self.part.given

    @property
    def is_in_our_world(self) -> bool:
        """The small grid, for want of any word on which world it is meant for."""
        return self.given.get("own_world") is False and "world" not in self.given

    @cached_property
    def site(self) -> Site:
        """Of most of its updates."""
        counts = Counter(s.store.site if s.store else 0 for s in self.situations)
        return self.sites[counts.most_common(1)[0][0]]

    def place_of(self, s: Situation | None = None) -> Place | None:
        site = self.sites[s.store.site] if s and s.store else self.site
        return self.source.place(site.file, site.line)

    def place_of_target(self, s: Situation | None, defined: bool) -> Place | None:
        """Where the worth of S′ enters the target or, if `defined`, where it is worked out."""
        site = self.sites[s.store.site] if s and s.store else self.site
        lines = self.source.lines_of(site.file)
        above = range(site.line, max(0, site.line - TARGET_LINES), -1)
        for text in sorted(self.carriers, key=lambda text: (len(text), text)):
            patterns = [rf"(?<![\w.]){re.escape(text)}(?!\w)"]
            if defined and text.isidentifier():
                patterns.insert(0, rf"^\s*{text}\s*\+?=(?!\s*0\.?0?\s*$)")
            for pattern, line in product(patterns, above):
                if re.search(pattern, "".join(lines[line - 1 : line]).partition("#")[0]):
                    return self.source.place(site.file, line)
        return self.place_of(s)

    def place_of_step(self, move: Move) -> Place | None:
        return self.source.place(move.step.file, move.step.line)

    def search(self, pattern: str) -> Place | None:
        """In the code that chooses actions."""
        return self.source.search(pattern, *(self.part.choosing or self.site[:2]))

    def constant(self, term: Term) -> float | None:
        """None if it varies."""
        values = {round(term.of(s), 9) for s in ordinary(self.situations)[:: self._stride]}
        return values.pop() if len(values) == 1 else None

    @property
    def _stride(self) -> int:
        return 1 + len(self.situations) // 500

    @cached_property
    def carriers(self) -> set[str]:
        """The texts in the code that hold what S′ is worth."""
        assert self.fit
        seen: Counter[str] = Counter()
        held: Counter[str] = Counter()
        for s in ordinary(self.situations)[:: self._stride]:
            if worth := self.fit.worth_used(s):
                seen.update(s.fresh.keys())
                held.update(
                    text for text, x in s.fresh.items() if abs(x - worth) <= 1e-6 * abs(worth)
                )
        return {text for text in held if held[text] > 0.9 * seen[text]}


def read(record: Record, part: Part, source: Source, wanted: str | None) -> list[Reading]:
    """Those that a formula fits, and the likeliest way to read the rest."""
    fitted: list[Reading] = []
    unread: list[Reading] = []
    for layout in layouts_of(part, record.sites):
        rivals = [each for each in fitted if layout.sites & each.layout.sites]
        if any(each.layout.sites != layout.sites or not _faults(each) for each in rivals):
            continue
        reading = followed(record, part, source, layout)
        is_whole_numbers = any(s.store and is_whole(s.store) for s in reading.situations[:9])
        if reading.situations and reading.is_one_step and not is_whole_numbers:
            likely = wanted or claims.likely_algorithm(source, reading.site)
            fit = best_fit(reading.situations, likely)
            if fit is None and not layout.in_order:
                fit = loose_fit(reading.situations, likely, bool(part.draws))
            reading = replace(reading, fit=fit)
        if reading.fit is None:
            unread += [reading] if reading.situations else []
        elif all(_faults(reading) < _faults(each) for each in rivals):
            fitted = [*(each for each in fitted if each.layout.sites != layout.sites), reading]
    explained = {site for each in fitted for site in each.layout.sites}
    rest = [each for each in unread if not each.layout.sites & explained]
    return fitted + [each for each in rest if not fitted or _may_be_a_learner(each)][:1]


def _may_be_a_learner(reading: Reading) -> bool:
    """And not a summary of one, such as V[s] = max(Q[s])."""
    place = reading.place_of()
    is_a_summary = re.search(r"[^+]=[^+]*(max|mean|sum|dot)\([^+]*$", place.code if place else "")
    return bool(TABLE.search(reading.site.table)) and not is_a_summary


def _faults(reading: Reading) -> int:
    return reading.fit.faults if reading.fit else 0


def followed(record: Record, part: Part, source: Source, layout: Layout) -> Reading:
    first_value = _first_value(part, layout)
    follower = Follower(layout, first_value)
    situations: list[Situation] = []
    moves: list[Move] = []
    for event in part.events:
        situations += follower.add(event)
        if isinstance(event, Step) and follower.move and not follower.is_lost:
            moves.append(follower.move)
    situations += follower.finish()
    learned_in = {move.episode for move in moves if move.situation}
    last = max((index for index, move in enumerate(moves) if move.situation), default=0)
    # What follows the last update may be a test, and the very last step may have been cut off.
    moves = [move for move in moves[:-1][: last + 2] if move.episode in learned_in]
    extra = follower.extra_updates
    return Reading(source, record.sites, part, layout, situations, moves, extra, first_value)


def _first_value(part: Part, layout: Layout) -> float:
    for event in part.events:
        if isinstance(event, Store) and event.site in layout.sites:
            [(commonest, count)] = Counter(event.row).most_common(1)
            return commonest if count > 1 and commonest == commonest else 0.0
    return 0.0
