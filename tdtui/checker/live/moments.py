"""From a running program's events to its steps, each with the update that followed it."""

from collections import deque
from collections.abc import Sequence
from typing import Any, NamedTuple

from tdtui.checker.reading import Reading
from tdtui.checker.record import Event, Step, Store
from tdtui.checker.situations import Follower, Move, Situation

PATIENCE = 2  # later steps, after which a step's update is no longer waited for


class Learning(NamedTuple):
    """One learner's turn. A program may train several, one after another."""

    reading: Reading  # what the check made of it
    number: int
    first_tables: dict[int, Any]  # as nested lists, by side, where they could be sent whole


class Moment(NamedTuple):
    move: Move | None  # None where the world is written into the loop, with no `step`
    situation: Situation | None  # None where nothing was learned
    learning: Learning


class Moments:
    """A step is `ready` once the next update has shown where S′ is in the table."""

    def __init__(self, readings: Sequence[Reading]) -> None:
        self.readings = readings
        self.ready: deque[Moment] = deque()
        self.begun = 0  # steps
        self.learning = Learning(readings[0], 0, {})
        self.may_change_learner = True
        self.sent_table: Any = None  # that the next update goes to
        self._follower = Follower(readings[0].layout, readings[0].first_value)
        self._waiting: deque[Move] = deque()
        self._finished: set[Situation] = set()
        self._tables: set[int] = set()

    def add(self, event: Event) -> None:
        if isinstance(event, Store):
            self._notice_learner(event)
        self._take(list(self._follower.add(event)))
        if isinstance(event, Step) and self._follower.move:
            self._waiting.append(self._follower.move)
            self.begun += 1
        elif isinstance(event, Store) and not self.learning.reading.has_steps:
            self.begun += event.site in self._follower.layout.sites
        self._release()

    def end(self) -> None:
        self._take(list(self._follower.finish()))
        self._release(everything=True)

    def _take(self, finished: list[Situation]) -> None:
        for s in finished:
            if s.move is None:
                self.ready.append(Moment(None, s, self.learning))
            else:
                self._finished.add(s)

    def _release(self, everything: bool = False) -> None:
        while self._waiting:
            move, latest = self._waiting[0], self._waiting[-1]
            is_overdue = len(self._waiting) > PATIENCE
            if self._follower.layout.in_order:
                is_overdue = latest.episode > move.episode + 1
            if move.situation not in self._finished:
                if not (is_overdue or everything):
                    return
                if move.situation:
                    self._take(list(self._follower.finish()))
            self._finished -= {move.situation}
            self.ready.append(Moment(self._waiting.popleft(), move.situation, self.learning))

    def _notice_learner(self, store: Store) -> None:
        readings = [each for each in self.readings if store.site in each.layout.sites]
        if not readings:
            return
        is_ours = store.site in self._follower.layout.sites
        if self.may_change_learner and not (is_ours and store.table in self._tables):
            self._change_learner(readings[0], store)
        self.may_change_learner = False
        if store.site in self._follower.layout.sites:
            self._tables.add(store.table)
            self._keep_sent_table(store)

    def _change_learner(self, reading: Reading, store: Store) -> None:
        latest = [self._waiting.pop()] if self._waiting else []  # it is the new learner's first
        self.end()
        self._waiting += latest
        layout = reading.layout
        if layout.tables and not layout.stacked:  # each run numbers its tables afresh
            layout = layout._replace(tables=(store.table, None))
        self._follower.read_as(layout, reading.first_value)
        self.learning = Learning(reading, self.learning.number + bool(self._tables), {})
        self._tables.clear()

    def _keep_sent_table(self, store: Store) -> None:
        table, self.sent_table, layout = self.sent_table, None, self._follower.layout
        if table is None:
            return
        if not layout.stacked:
            self.learning.first_tables[layout.locate(store)[0]] = table
        elif all(key in range(len(table)) for key in layout.tables):
            self.learning.first_tables.update(enumerate(table[key] for key in layout.tables))
