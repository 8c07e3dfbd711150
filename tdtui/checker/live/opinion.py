"""One step's update beside the book's and, where they differ, the fault that explains it."""

import math
from typing import NamedTuple

from tdtui.checker import last_updates, rule
from tdtui.checker.bookkeeping import OVERWRITTEN
from tdtui.checker.live.moments import Moment
from tdtui.checker.mistakes import RIGHT_FORM
from tdtui.checker.reading import Reading
from tdtui.checker.situations import Move, Situation, flat, is_whole
from tdtui.checker.verdict import Finding, Verdict

OF_THE_TARGET = ["wrong-algorithm", "argmax-for-max", "state-not-advanced", "one-table-target"]
OF_THE_TARGET += ["next-action-not-taken", "swapped-tables", "expectation-weights", "unknown"]
OF_THE_SUMS = ["update-arithmetic", "missing-gamma"]
UNKNOWN = Finding("unknown", "The difference fits no mistake that the checker knows.")


class Arithmetic(NamedTuple):
    """new = old + α · (reward + γ · worth − old), unless its parts are NaN."""

    new: float
    reward: float = math.nan
    gamma: float = math.nan
    worth: float = math.nan  # of S′

    @property
    def target(self) -> float:
        return self.reward + self.gamma * self.worth


class Opinion(NamedTuple):
    alpha: float = math.nan
    yours: Arithmetic | None = None  # None if the step had no update
    book: Arithmetic | None = None  # None if we cannot tell what it should be
    finding: Finding | None = None  # if they differ


class Comparer:
    """Of one learner's updates."""

    def __init__(self, reading: Reading, verdict: Verdict, wanted: str | None) -> None:
        self.reading, self.findings = reading, {each.name: each for each in verdict.findings[::-1]}
        unknown = "td0" if reading.layout.predicts else "q-learning"
        self.is_named = bool(reading.fit or wanted)
        found = rule.algo_of(reading, None) if reading.fit else None
        self.algo = wanted or (found and (rule.claimed(reading, found) or found)) or unknown
        self.book = rule.book(reading, self.algo)
        self._limit = last_updates.hidden_limit(reading)
        self._first_of_episode: Situation | None = None

    def opinion(self, moment: Moment) -> Opinion:
        s, move = moment.situation, moment.move
        if s is None:
            assert move
            return Opinion(finding=self._of_no_update(move))
        assert s.store
        if move is None or move.number == 1:
            self._first_of_episode = s
        alpha, stored = self.book.alpha.of(s), math.trunc(s.new) if is_whole(s.store) else s.new
        is_at_an_end = move and move.step.terminated and "skipped-update" in self.findings
        if move and is_at_an_end and last_updates.is_skipped(self.reading, move):
            return Opinion(finding=self.findings["skipped-update"])
        if move and self._is_misplaced(s, move):
            return Opinion(alpha, Arithmetic(stored), None, self.findings["unknown"])
        if self.reading.fit is None:
            return self._with_no_formula(s, Arithmetic(stored))
        yours = self._yours(s)
        book = self._book(s, yours)
        if book is None or abs(book.new - s.new) <= s.tolerance * (1 + abs(book.worth)):
            return Opinion(alpha, yours, book)
        finding = self._explaining(s, yours, book)
        return Opinion(alpha, yours, book if finding else None, finding)

    def _is_misplaced(self, s: Situation, move: Move) -> bool:
        """Did it go to the row of S′, as the check found that some do?"""
        why = self.findings["unknown"].why if "unknown" in self.findings else ""
        key = self.reading.layout.key(s)
        return why == OVERWRITTEN and key == flat(move.step.observation) != flat(move.before)

    def _of_no_update(self, move: Move) -> Finding | None:
        if move.step.terminated and move.set_to is None:
            return self.findings.get("skipped-update")
        return None if move.step.truncated else self.findings.get("wasted-step")

    def _with_no_formula(self, s: Situation, yours: Arithmetic) -> Opinion:
        alpha, first = self.book.alpha.of(s), self._first_of_episode
        if yours.new != s.new and "integer-table" in self.findings:
            return Opinion(alpha, yours, Arithmetic(s.new), self.findings["integer-table"])
        if first and first.move and s.move and s.move.before != first.move.before:
            return Opinion(alpha, yours, None, self.findings.get("state-not-advanced"))
        book = self._book(s, yours) if "unknown" in self.findings else None
        if book and abs(book.new - s.new) > s.tolerance * (1 + abs(book.worth)):
            return Opinion(alpha, yours, book, UNKNOWN)
        return Opinion(alpha, yours)

    def _yours(self, s: Situation) -> Arithmetic:
        fit = self.reading.fit
        assert fit
        worth, reward = fit.worth_used(s), fit.reward.of(s)
        if (s.ends or s.may_end or worth is None) and (
            last := last_updates.last_update(self.reading, s)
        ):
            worth, reward = last
        if worth is None or fit.form is not RIGHT_FORM:
            return Arithmetic(s.new, reward)
        return Arithmetic(s.new, reward, fit.gamma.of(s), worth)

    def _book(self, s: Situation, yours: Arithmetic) -> Arithmetic | None:
        has_its_own = self.reading.fit and self.reading.fit.reward == self.book.reward
        is_theirs = has_its_own and not math.isnan(yours.reward)
        reward = yours.reward if is_theirs else self.book.reward.of(s)
        worths = self.book.worths(s)
        if s.move and s.move.step.terminated:
            worths = [0.0, *worths] if s.move.number == self._limit else [0.0]
        elif s.may_end:
            worths = [0.0] if "terminal-bootstrap" in self.findings else [0.0, *worths]
        if not worths or math.isnan(reward):
            return None
        # Several are right where the book leaves a choice, as between tied actions.
        worth = min(worths, key=lambda x: abs(self.book.new(s, x, reward) - s.new))
        return Arithmetic(self.book.new(s, worth, reward), reward, self.book.gamma.of(s), worth)

    def _explaining(self, s: Situation, yours: Arithmetic, book: Arithmetic) -> Finding | None:
        """None where it may be our own view of S′ that is wrong."""
        if s.may_end or (s.step and s.step.terminated):
            leans_on_the_end = abs(yours.worth) > 0
            names = ["terminal-bootstrap" if leans_on_the_end else "skipped-update", *OF_THE_SUMS]
        elif s.step and s.step.truncated and yours.worth == 0:
            names = ["truncation-as-terminal"]
        elif math.isnan(yours.worth):
            names = [*OF_THE_SUMS, *OF_THE_TARGET]
        elif yours.worth != book.worth:
            names = [*OF_THE_TARGET, *OF_THE_SUMS]
        else:
            names = ["missing-gamma"] if yours.gamma != book.gamma else OF_THE_SUMS
        found = next((self.findings[name] for name in names if name in self.findings), None)
        is_doubtful = s.guessed or s.ends or s.may_end or not math.isfinite(s.new)
        return found or (None if is_doubtful else UNKNOWN)
