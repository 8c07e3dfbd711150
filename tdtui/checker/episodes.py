"""Findings about the loop over episodes: what it fails to begin afresh, and what it should keep."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from tdtui.checker.reading import Reading
from tdtui.checker.record import Part, Reset, Step
from tdtui.checker.situations import flat, is_discrete
from tdtui.checker.source import Source
from tdtui.checker.verdict import Finding

MANY = 20  # episodes


def only_one(part: Part, source: Source) -> Finding | None:
    events = [event for event in part.events if isinstance(event, Step | Reset)]
    played = [b for a, b in pairwise(events) if isinstance(a, Reset) and isinstance(b, Step)]
    if len(played) != 1:
        return None
    file, line = played[0][:2]
    if part.returned and (asked := part.given.get("episodes")):
        return Finding(
            "unknown",
            f"Asked for {asked:,} episodes, the function returned after 1. Is its `return` "
            "indented into the loop over episodes?",
            source.search(r"^( {5,}|\t\t+)return\b", file, line),
        )
    if len(events) > MANY and all(isinstance(event, Reset) for event in events[-MANY:]):
        return Finding(
            "unknown",
            "Only the first episode is played: the others are reset, and take no step. Whatever "
            "ends the loop over steps, such as `done`, must be set back for each episode.",
            source.search(r"^\s+while\b", file, line),
        )
    return None


def about_episodes(reading: Reading) -> Iterator[Finding]:
    yield from _start_not_taken(reading)
    yield from _steps_after_the_end(reading)


def _start_not_taken(reading: Reading) -> Iterator[Finding]:
    """An episode's first update goes to the state in which the last one ended."""
    starts = [
        (last, first, reading.layout.key(first.situation))
        for last, first in pairwise(reading.moves)
        if first.number == 1 and first.situation and is_discrete(first.before)
    ]
    stale = [
        (last, first)
        for last, first, key in starts
        if key == flat(last.step.observation) != flat(first.before)
    ]
    if len(stale) > max(4, len(starts) / 2):
        last, first = stale[0]
        example = (
            f"The world was reset to {first.before}, but the next update went to the row for "
            f"{last.step.observation}, where the last episode ended."
        )
        why = "Set S to what `reset` returns."
        place = reading.search(r"\.reset\(")
        yield Finding("state-not-advanced", f"{example} {why}", place, why=why)


def _steps_after_the_end(reading: Reading) -> Iterator[Finding]:
    """That does no harm in a world that then stands still and pays nothing."""
    if not reading.part.world.get("is_gymnasium"):  # one of their own may reset itself
        return
    after = [
        (end, step)
        for end, step in pairwise(e for e in reading.part.events if isinstance(e, Step | Reset))
        if isinstance(end, Step) and isinstance(step, Step) and end.terminated and not end.staged
    ]
    learned = {id(move.step) for move in reading.moves if move.situation}
    after = [(end, step) for end, step in after if id(step) in learned]
    if len(after) > 4:
        yield Finding(
            "wasted-step",
            f"{len(after):,} steps were taken and learned from after the episode had terminated. "
            "Leave the loop there, and reset the world.",
            reading.source.place(*after[0][1][:2]),
            is_fault=any(step.reward for _, step in after),
        )


def forgetting(readings: list[Reading]) -> Finding | None:
    """Each episode has a table of its own, which starts with none of what was learned."""
    episodes: dict[int, set[tuple[int, int]]] = defaultdict(set)
    lengths: dict[int, int] = defaultdict(int)
    first_rows: dict[int, tuple[float, ...]] = {}
    for number, reading in enumerate(readings):
        for s in reading.situations:
            if s.store:
                episodes[s.store.table].add(
                    (number, s.move.episode if s.move else s.store.restarts)
                )
                lengths[s.store.table] += 1
                first_rows.setdefault(s.store.table, tuple(s.row))
    is_one_each = all(len(own) == 1 for own in episodes.values())
    if not (is_one_each and len(set(lengths.values())) > 4 and len(set(first_rows.values())) == 1):
        return None
    reading = readings[0]
    return Finding(
        "unknown",
        "The table is made anew for each episode, so all that was learned is thrown away. Make it "
        "once, before the loop over episodes.",
        reading.search(rf"^\s+(.*; *)?{re.escape(reading.site.table)} *=[^=]"),
    )
