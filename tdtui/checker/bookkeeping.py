"""Findings that need no formula: updates that go to the wrong place, or that are lost."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from tdtui.checker import claims, wording
from tdtui.checker.reading import Reading
from tdtui.checker.record import Record
from tdtui.checker.situations import Move, flat, is_discrete, is_whole
from tdtui.checker.source import Source
from tdtui.checker.verdict import Finding

OVERWRITTEN = "S is overwritten before its update, or is a list that `step` changes. Keep a copy."


def about_the_loop(reading: Reading) -> Iterator[Finding]:
    yield from _whole_numbers(reading)
    if reading.is_one_step:
        yield from state_left_behind(reading)
        yield from _wrong_row(reading)
    if reading.fit:
        yield from _wasted_steps(reading)
        yield from _wrong_column(reading)


def _whole_numbers(reading: Reading) -> Iterator[Finding]:
    cut = [s for s in reading.situations if s.store and is_whole(s.store) and s.new % 1]
    why = "The table holds only whole numbers. Make it of floats, as np.zeros does by itself."
    for s in cut[:1]:
        example = f"The update works out {wording.number(s.new)}, but {int(s.new)} is stored."
        yield Finding("integer-table", f"{example} {why}", reading.place_of(s), why=why)


def _entry(reading: Reading, move: Move) -> Any:
    s = move.situation
    assert s
    return (s.state, s.place) if reading.layout.predicts else s.state


def state_left_behind(reading: Reading) -> Iterator[Finding]:
    """Every update of an episode goes to one state, though the agent moves."""
    stuck, moving = [], 0
    learned = [move for move in reading.moves if move.situation and move.before is not None]
    for _, episode in groupby(learned, key=lambda move: move.episode):
        moves = list(episode)
        seen = list({move.before: move for move in moves[::-1]}.values())[::-1]
        if len(seen) > (1 if is_discrete(seen[0].before) else 20):
            moving += 1
            if len({_entry(reading, move) for move in moves}) == 1:
                stuck.append(seen)
    if len(stuck) > max(0.9 * moving, 0) and sum(map(len, stuck)) > 8:
        first, later = stuck[0][0], stuck[0][-1]
        example = (
            f"The agent went from {first.before} to {later.before}, but its update there still "
            f"went to the row for {first.before}."
        )
        why = "The code never moves on from its first state. At the end of each pass, set S to S′."
        place = reading.place_of(later.situation)
        yield Finding("state-not-advanced", f"{example} {why}", place, why=why)


def _wasted_steps(reading: Reading) -> Iterator[Finding]:
    going_on = [move for move in reading.moves if not (move.step.terminated or move.step.truncated)]
    last = {move.episode: move for move in reading.moves}
    wasted = [move for move in going_on if not move.situation and move is not last[move.episode]]
    if len(wasted) <= max(2, 0.5 * len(last)):
        return
    entries: dict[Any, set[Any]] = defaultdict(set)
    for move in reading.moves:
        if move.situation and is_discrete(move.before):
            entries[_entry(reading, move)].add(move.before)
    mixed = next((seen for seen in entries.values() if len(seen) > 1), None)
    message = f"{len(wasted):,} of {len(reading.moves):,} steps were taken and never learned from."
    if mixed:
        one, other, *_ = sorted(mixed, key=str)
        message += (
            f" The code also loses track of where it is: steps from {one} and from {other} update "
            "the same row. Call step once in each pass, and keep what it returns."
        )
    yield Finding("wasted-step", message, reading.place_of_step(wasted[0]), is_fault=bool(mixed))


def _wrong_row(reading: Reading) -> Iterator[Finding]:
    """Some updates go to the state that the step led to."""
    learned = [move for move in reading.moves if move.situation and is_discrete(move.before)]
    rows = [(m, reading.layout.key(m.situation)) for m in learned if m.situation]
    strays = [(move, key) for move, key in rows if key != flat(move.before)]
    ahead = [move for move, key in strays if key == flat(move.step.observation)]
    if len(ahead) > max(4, len(strays) / 2):
        why = OVERWRITTEN
        example = (
            f"The agent went from {ahead[0].before} to {ahead[0].step.observation}, but the update "
            f"went to the row for {ahead[0].step.observation}."
        )
        yield Finding("unknown", f"{example} {why}", reading.place_of(ahead[0].situation), why=why)


def _wrong_column(reading: Reading) -> Iterator[Finding]:
    pairs = Counter(
        (m.step.action, m.situation.store.column)
        for m in reading.moves
        if m.situation and m.situation.store
    )
    actions, columns = ({pair[side] for pair in pairs} for side in (0, 1))
    strays = [pair for pair in pairs if pair[0] != pair[1]]
    if not reading.layout.predicts and actions == columns and len(pairs) > len(actions) > 1:
        action, column = strays[0]
        yield Finding(
            "unknown",
            f"The agent took action {action}, but the update went to the value of action {column}. "
            "Update the action that was taken, before you replace it by the next.",
            reading.place_of(),
        )


def whole_rows(record: Record, source: Source) -> Finding | None:
    for (file, line), count in record.whole_rows.most_common(1):
        place = source.place(file, line)
        if count > 100 and place and claims.ALPHA_TIMES.search(place.code):
            message = (
                "The update moves the value of every action in S by the same amount, so none ever "
                "gains on another. Update only the action that was taken: Q[s, a]."
            )
            return Finding("update-arithmetic", message, place)
    return None


def shared_rows(record: Record, source: Source) -> Finding | None:
    if record.shared_rows is None:
        return None
    message = (
        "Several states share one row of the table, so an update of one changes them all. That is "
        "what [row] * n and dict.fromkeys(states, row) make. Give each state a new row."
    )
    place = source.search(r"\] *\* *\w|fromkeys", *record.shared_rows)
    return Finding("unknown", message, place)
