"""Findings about how episodes end, where no flag says so and the code's own loops must show it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from tdtui.checker import wording
from tdtui.checker.last_updates import (
    BOOTSTRAP,
    LastUpdate,
    is_skipped,
    last_update,
)
from tdtui.checker.reading import Reading
from tdtui.checker.record import Pass, Step, Store
from tdtui.checker.situations import Move
from tdtui.checker.verdict import Finding, Place

DROPPED = (
    "Nothing is learned from an episode's last step: the loop ends after the move and before the "
    f"update. It needs its update like any other. {BOOTSTRAP}"
)


def about_unmarked_endings(reading: Reading) -> list[Finding]:
    if reading.is_a_target or any(move.step.terminated is not None for move in reading.moves[:1]):
        return []
    if reading.fit is None:
        return [] if reading.has_steps else list(_dropped_last_moves(reading))
    dropped = _dropped_last_steps(reading) if reading.moves else _dropped_last_moves(reading)
    return list(dropped) or list(_leaning_on_the_end(reading))


def _dropped_last_moves(reading: Reading) -> Iterator[Finding]:
    """With no `step` to go by: the loop moves the agent, and ends before the update."""
    tables = {s.store.table for s in reading.situations if s.store}
    events = [
        each
        for each in reading.part.events
        if isinstance(each, Pass) or (isinstance(each, Store) and each.table in tables)
    ]
    loops = Counter(
        one.loop
        for one, other in pairwise(events)
        if isinstance(one, Pass) and isinstance(other, Store)
    )
    for loop, learned in loops.most_common(1):
        own = [each for each in events if isinstance(each, Store) or each.loop == loop]
        dropped = [
            one
            for one, other in pairwise(own)
            if isinstance(one, Pass) and isinstance(other, Pass) and other.number == 1 < one.number
        ]
        if learned > 0.9 * len(reading.situations) and _are_real_ends(dropped):
            yield Finding("skipped-update", DROPPED, _place_of_exit(reading, dropped[0]))


def _dropped_last_steps(reading: Reading) -> Iterator[Finding]:
    """The same, where there is a `step`, but it does not say when an episode ends."""
    dropped = [m for m in reading.moves if m.next_action is None and is_skipped(reading, m)]
    if _are_real_ends(dropped):
        yield Finding("skipped-update", DROPPED, _place_of_exit(reading, dropped[0].step))


def _place_of_exit(reading: Reading, move: Pass | Step) -> Place | None:
    """If there is one between the move and the update."""
    place = reading.source.search(r"\b(break|return)\b", move.file, move.line)
    if place and move.line <= place.running_line < reading.site.line:
        return place
    return reading.source.place(move.file, move.line)


def _are_real_ends(lasts: Sequence[Pass | Move]) -> bool:
    """At a limit on steps they would all be of one length."""
    return len({each.number for each in lasts}) > 2


def _leaning_on_the_end(reading: Reading) -> Iterator[Finding]:
    """With no `step` to go by, a last update that leans on S′ is right only at a step limit."""
    fit = reading.fit
    assert fit
    leaning, length = [], 0
    for s in reading.situations[:-1]:
        length += 1
        if s.may_end:
            last = None if s.guessed or s.is_followed_by_a_store else last_update(reading, s)
            if last and last.worth:
                leaning.append((length, s, last))
            length = 0
    longest = max((length for length, _, _ in leaning), default=0)
    never_moves = len(leaning) > 10 and len({last.worth for _, _, last in leaning}) == 1
    early = [(s, last) for length, s, last in leaning if length < longest - 1 or never_moves]
    if len(early) <= 2 or all(fit.worth_used(s) is not None for s, _ in early):
        return
    s, last = early[0]
    if _stands_for_the_reward(reading, [last for _, last in early]):
        message = "A terminal state has a value that is not 0, which stands for the last reward."
        yield Finding("terminal-bootstrap", message, reading.place_of(s), False)
        return
    message = (
        f"An episode's last update counts {wording.number(last.worth)} for S′: its target is "
        f"{wording.number(last.reward + fit.gamma.of(s) * last.worth)}, and at a terminal state "
        f"the right one is {wording.number(last.reward)}. Either a terminal state's values are "
        "not 0, or the step into it is never learned from."
    )
    yield Finding("terminal-bootstrap", message, reading.place_of(s))


def _stands_for_the_reward(reading: Reading, lasts: list[LastUpdate]) -> bool:
    """Some books pay the last reward only as the terminal state's value."""
    fit = reading.fit
    assert fit
    usual = [fit.reward.of(s) for s in reading.situations if not s.may_end]
    low, high = min(usual, default=0) - 0.1, max(usual, default=0) + 0.1
    worths = {last.worth for last in lasts}
    is_set_apart = len(worths) <= 2 and reading.situations[0].old not in worths
    return fit.theory.algo == "td0" and is_set_apart and all(low <= x.reward <= high for x in lasts)
