"""From a program's steps and stores to its updates, each with all that its target could depend on.

The program need not say where S′ is in its table: that is the row which its next update goes to.
"""

import math
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tdtui.checker.record import Event, Gap, Notes, Pass, Reset, Step, Store

PRECISION = {"float32": 1e-6, "float16": 2e-3}


class Layout(NamedTuple):
    """One way to read a program's stores."""

    sites: frozenset[int]  # that make updates
    predicts: bool = False  # its entries are of states, and not of actions
    tables: tuple[Any, ...] = ()  # of a double method: their numbers or, if `stacked`, first keys
    stacked: bool = False
    in_order: bool = False  # updates lag behind their steps, and take them in turn

    def locate(self, store: Store) -> tuple[int, Any]:
        """Which of two tables, and the state."""
        if self.stacked:
            return int(store.state[:1] != self.tables[:1]), store.state[1:]
        if self.tables:
            return int(store.table != self.tables[0]), store.state
        return 0, (store.table, store.state)

    def key(self, s: "Situation") -> tuple[Any, ...]:
        """Of the state that it updates, in the code's own table."""
        assert s.store
        state = s.state if self.tables else s.state[1]
        return flat((state, s.store.column) if self.predicts and len(s.row) > 1 else state)


@dataclass(eq=False)
class Move:
    step: Step
    before: Any  # the observation
    episode: int
    number: int  # in its episode, from 1
    situation: "Situation | None" = None
    next_action: Any = None  # of the step that follows it in its episode
    set_to: Store | None = None  # an entry that it gave a value outright, with no update


@dataclass(eq=False)
class Situation:
    """One update. Its rows are as they were just before it."""

    old: float
    new: float
    numbers: Notes = field(default_factory=dict)  # the latest value of every text
    fresh: Notes = field(default_factory=dict)  # those since the update before
    store: Store | None = None
    move: Move | None = None
    side: int = 0  # which of two tables
    state: Any = None
    row: list[float] = field(default_factory=list)  # of S, in the table that is updated
    other_row: list[float] = field(default_factory=list)  # and in any other
    place: int = 0
    # What is known of S′.
    next_state: Any = None
    next_q: list[float] = field(default_factory=list)
    other_q: list[float] = field(default_factory=list)
    next_place: int | None = None
    next_v: float | None = None
    tried: frozenset[int] = frozenset()  # the actions that have been taken there
    guessed: bool = False  # an entry had not been seen, and was taken to have its first value
    may_end: bool = False  # with no flag to go by: its loop ended before the next update
    is_followed_by_a_store: bool = False  # that is no update, and may be for the real last step

    @property
    def step(self) -> Step | None:
        return self.move.step if self.move else None

    @cached_property
    def tolerance(self) -> float:
        """Of rounding. A table of doubles may still be given numbers of single precision."""
        precision = PRECISION.get(self.store.kind if self.store else "", 1e-11)
        if any(
            abs(x) < 1e30 and x == np.float32(x).item() != round(x, 4) for x in (self.old, self.new)
        ):
            precision = max(precision, PRECISION["float32"])
        return precision * (abs(self.old) + abs(self.new) + 0.1)

    @property
    def ends(self) -> bool:
        return bool(self.step and (self.step.terminated or self.step.truncated))

    @property
    def is_last(self) -> bool:
        """Of its episode, as far as can be told."""
        return self.may_end or bool(self.move and self.move.next_action is None)

    @property
    def sees_ahead(self) -> bool:
        return bool(self.next_q) or self.next_v is not None


class Follower:
    """Takes events one by one. It gives out an update once the next has shown where S′ is."""

    def __init__(self, layout: Layout, first_value: float = 0.0) -> None:
        self.layout, self.first_value = layout, first_value
        self.rows: dict[tuple[int, Any], list[float]] = {}  # by table and state
        self.state_of: dict[Any, tuple[Any, int]] = {}  # each observation's, and its place if V
        self.move: Move | None = None  # the latest
        self.extra_updates = 0  # that had no step of their own
        self._tried: dict[Any, frozenset[int]] = {}
        self._tables: set[int] = set()
        self._numbered: set[int] = set()  # actions that are their own columns' numbers
        self._numbers: Notes = {}
        self._fresh: Notes = {}
        self._waiting: deque[Move] = deque(maxlen=self._waiting_room)
        self._last: Situation | None = None
        self._observation: Any = None
        self._episode = self._length = 0
        self._has_steps = self.is_lost = False

    def read_as(self, layout: Layout, first_value: float) -> None:
        """Another learner takes over."""
        self.layout, self.first_value = layout, first_value
        self.rows, self.state_of, self._tried = {}, {}, {}
        self._waiting = deque(self._waiting, self._waiting_room)

    @property
    def _waiting_room(self) -> int:
        return 100_000 if self.layout.in_order else 1

    def add(self, event: Event) -> Iterator[Situation]:
        if isinstance(event, Step | Store):
            self._numbers.update(event.notes)
            self._fresh.update(event.notes)
        if isinstance(event, Step):
            if self.move and self.move.step.terminated and self._length:  # it needs no reset
                self._begin_episode(None)
            if self.move and self._length:
                self.move.next_action = event.action
            self._has_steps, self._length = True, self._length + 1
            self.move = Move(event, self._observation, self._episode, self._length)
            self._observation = event.observation
            if not self.is_lost:
                self._waiting.append(self.move)
        elif isinstance(event, Reset):
            self._begin_episode(event.observation)
        elif isinstance(event, Gap):
            yield from self.finish()
            self._begin_episode(None)
            self._waiting.clear()
            self.is_lost = True
        elif isinstance(event, Pass):
            return
        elif event.site in self.layout.sites:
            yield from self._update(event)
        elif event.table in self._tables and not math.isnan(event.row[event.place]):
            if self.move:
                self.move.set_to = self.move.set_to or event
            elif self._last:
                self._last.is_followed_by_a_store = True

    def _begin_episode(self, observation: Any) -> None:
        self._observation, self.is_lost = observation, False
        self._episode, self._length = self._episode + 1, 0

    def _update(self, store: Store) -> Iterator[Situation]:
        if self.layout.in_order:  # a step that never got its update must not put off all others
            while self._waiting and self._waiting[0].episode < self._waiting[-1].episode:
                self._waiting.popleft()
        move = self._waiting.popleft() if self._waiting else None
        fresh, self._fresh = self._fresh, {}
        if move is None and self._has_steps:
            self.extra_updates += not self.is_lost
            return
        self._tables.add(store.table)
        side, state = self.layout.locate(store)
        row = [self.first_value if math.isnan(x) else x for x in store.row]
        now = Situation(row[store.place], store.assigned, dict(self._numbers), fresh, store, move)
        now.side, now.state, now.row, now.place = side, state, row, store.place
        now.guessed = math.isnan(store.row[store.place])
        if move:
            move.situation = now
            if move.step.action == store.column == store.place:
                self._numbered.add(store.place)
            if is_discrete(move.before):
                self.state_of[move.before] = state, store.place
        yield from self.finish(now)
        if self.layout.tables:
            now.other_row = self.rows.get((1 - side, state), [])
        self._last = now

    def finish(self, following: Situation | None = None) -> Iterator[Situation]:
        """Look ahead from the last update, and then apply it to our copy of the table."""
        last, self._last = self._last, None
        if last is None:
            return
        if last.move is None:  # the code's own loops must show where its episodes end
            assert last.store
            after = following.store if following else None
            last.may_end = after is None or after.restarts > last.store.restarts
        elif last.move.step.terminated is None:  # its world gives no sign of an end
            last.may_end = not (
                following and following.move and following.move.episode == last.move.episode
            )
        self.rows[last.side, last.state] = last.row
        if following and (following.side, following.state) == (last.side, last.state):
            unchanged = following.row.copy()
            unchanged[last.place] = last.old
            self.rows[last.side, last.state] = unchanged
        elif following:
            self.rows[following.side, following.state] = following.row

        if following and _follows(last.move, following.move):
            assert following.store
            self._look(last, following.state, following.place)
            last.guessed |= any(map(math.isnan, following.store.row))
        elif last.step and last.step.observation in self.state_of:
            state, place = self.state_of[last.step.observation]
            assert last.move
            chosen = last.move.next_action if last.move.next_action in self._numbered else None
            self._look(last, state, place if self.layout.predicts else chosen)
        updated = self.rows[last.side, last.state].copy()
        assert last.store
        updated[last.place] = math.trunc(last.new) if is_whole(last.store) else last.new
        self.rows[last.side, last.state] = updated
        self._tried[last.state] = self._tried.get(last.state, frozenset()) | {last.place}
        yield last

    def _look(self, last: Situation, state: Any, place: int | None) -> None:
        last.next_state = state
        sides = [last.side, 1 - last.side] if self.layout.tables else [0]
        rows = [self.rows.get((side, state)) for side in sides]
        known = max((row for row in rows if row), key=len, default=[])
        if self.layout.predicts:
            last.next_v = known[place] if place is not None and place < len(known) else None
            return
        last.guessed |= None in rows
        filled = [
            [*(row or []), *[self.first_value] * (len(known) - len(row or []))] for row in rows
        ]
        last.next_q, last.other_q = filled[0], filled[1] if filled[1:] else []
        last.next_place, last.tried = place, self._tried.get(state, frozenset())


def _follows(move: Move | None, following: Move | None) -> bool:
    if move is None or following is None:
        return move is following  # with no steps to go by, it is the best guess
    return (following.episode, following.number) == (move.episode, move.number + 1)


def flat(key: Any) -> tuple[Any, ...]:
    """((2, 3.0),) and (2, 3) are one key."""
    if isinstance(key, tuple):
        return tuple(part for each in key for part in flat(each))
    return (int(key) if isinstance(key, int | float) and key % 1 == 0 else key,)


def is_discrete(observation: Any) -> bool:
    if isinstance(observation, tuple):
        return all(map(is_discrete, observation))
    return isinstance(observation, int | str) or (
        isinstance(observation, float) and observation % 1 == 0
    )


def is_whole(store: Store) -> bool:
    return "int" in store.kind and math.isfinite(store.assigned)
