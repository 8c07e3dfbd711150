"""What the rewritten code calls. It turns a run into events, each a list that JSON can hold.

["part", given]       a learner begins; `given` has the settings, if we chose them
["site", number, …]   a place in the code that stores
["world", facts]      a Gymnasium environment is stepped for the first time
["model", outcomes]   and has a table P; only when debugging
["choosing", file, line]  where it decides whether to explore
["draw", file, line, number, chance]  the random number that decides it, and what it is held to
["pass", file, line, loop, number]  a world with no `step` has moved, in that pass of a loop
["table", values]     the next store's table, whole; only when debugging
["whole row", file, line]  every entry of a row has moved by the same amount
["shared rows", file, line]  several states have one and the same row
["gap"]               some events have been left out
["reset", observation]
["step", …]           see `Worlds.step`
["store", …]          see `Spy.record`
"""

from __future__ import annotations

import math
import re
import sys
from typing import Any, Callable, Sequence

from .cells import WIDEST, Cell, Finder, as_number, plain, whole
from .obliging import Outcome
from .old_gym import OldGenerator, scalar
from .pace import Pace
from .rewriting import Site
from .stand_ins import unpack
from .worlds import Place, Worlds

Event = Sequence[Any]
MOST_DRAWS = 2000  # that are sent, for each learner
MOST_IDLE_STORES = 40  # from one place, with neither a step nor an update between
FILLING = 2000  # such stores, after which that place is not even watched
TABLE = re.compile(r"(^|[._])q|(^|\.)v$|value", re.IGNORECASE)


class Spy:
    def __init__(self, send: Callable[[Event], None], manner: str, old_api: bool) -> None:
        """The manner is "live", "plain", "probed" or "prolonged".

        In the last two, rewards get a little noise and a few episodes end early.
        """
        self.send, self.pace, self.finder = send, Pace(manner), Finder()
        probes = manner in ("probed", "prolonged")
        self.worlds = Worlds(self.report, self.pace, self.finder, probes, old_api)
        self.step, self.reset, self.render = self.worlds.step, self.worlds.reset, self.worlds.render
        self.enter, self.leave, self.excuses = self.pace.enter, self.pace.leave, self.pace.excuses
        self.scalar, self.nudge = scalar, self.worlds.nudge
        self.old_generator = OldGenerator
        self.sites: list[Site] = []
        self.notes: dict[str, float] = {}  # the numbers in the arithmetic since the last event
        self._tables: dict[int, tuple[int, Any]] = {}  # each is kept, so that its id stays its own
        self.shown_sites: set[int] = set()  # whose tables are sent whole, before their first update
        self._shown: set[int] = set()
        self._choices: set[tuple[Any, ...]] = set()
        self._drawn: float | None = None
        self._draws = 0
        self._moved_in: Any = None
        self._heard: dict[int, tuple[int, int]] = {}  # by site: at what work, and how often then

    def report(self, *event: Any) -> None:
        """With the notes, if it is a step or a store."""
        if event[0] in ("step", "store"):
            event, self.notes = (*event, self.notes), {}
        if not (self.pace.hurrying or self.pace.is_silent) or event[0] in ("site", "world"):
            self.send(event)

    def note(self, text: str, value: Any) -> Any:
        number = value if type(value) is float else as_number(value)
        if number is not None:
            self.notes[text] = number
        return value

    def unpack(self, value: Any, shape: Any, names: Sequence[str]) -> Any:
        return value.arranged(names) if isinstance(value, Outcome) else unpack(value, shape)

    def draw(self, value: Any) -> Any:
        self._drawn = as_number(value)
        return value

    def choose(self, place: Place, chance: str, outcome: Any) -> Any:
        if (*place, self.pace.parts) not in self._choices:
            self._choices.add((*place, self.pace.parts))
            self._draws = 0
            self.report("choosing", *place)
        drawn, self._drawn = self._drawn, None
        self._draws += 1
        if (
            drawn is not None
            and chance in self.notes
            and self.pace.hurries
            and self._draws < MOST_DRAWS
        ):
            self.report("draw", *place, drawn, self.notes[chance])
        return outcome

    def moved(self, loop: int, place: Place, value: Any) -> Any:
        now = loop, self.pace.restarts, self.pace.passes_of(loop)
        if self.pace.hurries and not self.pace.steps and now != self._moved_in:
            self._moved_in = now
            self.report("pass", *place, loop, now[-1])
        return value

    def has_unheard_table(self, function: str) -> bool:
        """Has it, or its class, a table of values, and never yet stored into it?"""
        owner = function.partition(".")[0]
        own = [
            number
            for number, site in enumerate(self.sites)
            if site.function.partition(".")[0] == owner and TABLE.search(site.table)
        ]
        direct = [number for number in own if self.sites[number].function == function]
        return bool(own) and not any(number in self._heard for number in direct or own)

    def unheard_tables(self) -> list[Sequence[Any]]:
        """The places that would store into a table of values, and never did."""
        return [
            site[:4]
            for number, site in enumerate(self.sites)
            if TABLE.search(site.table) and not site.is_constant and number not in self._heard
        ]

    def into(self, root: Any, site: int) -> Any:
        heard_at, times = self._heard.get(site, (-1, 0))
        is_filling = times > FILLING and heard_at == self.pace.work
        return root if is_filling else Target(self, site, root)

    def store(self, target: Target, key: Any, value: Any) -> None:
        container, is_a_number = target.container, as_number(value) is not None
        try:
            found = (
                self._entry(target, key, value) if is_a_number else self._row(target, key, value)
            )
        except Exception:  # the store itself will say what is wrong
            found = None
        if found and target.site in self.shown_sites and id(found[0].table) not in self._shown:
            self._shown.add(id(found[0].table))
            self.report("table", whole(found[0].table))
        container[key] = scalar(value) if found and is_a_number else value
        if found:
            self._notice_sharing(target)
            self.record(target.site, *found)

    def _notice_sharing(self, target: Target) -> None:
        """As in `[[0] * 4] * 16`, whose rows are all one list."""
        site, rows = self.sites[target.site], target.root
        if target.site in self._heard or not (target.path and TABLE.search(site.table)):
            return
        for key in target.path[:-1]:
            rows = rows[key]
        if isinstance(rows, (list, dict)):
            others = rows.values() if isinstance(rows, dict) else rows
            if sum(row is target.container for row in others) > 1:
                self.send(("shared rows", *site[:2]))

    def _entry(self, target: Target, key: Any, value: Any) -> tuple[Cell, Any] | None:
        cell = self.finder.find(target.root, target.path, target.container, key)
        if cell and isinstance(cell.table, type):  # a frame of pandas goes by its name
            cell = cell._replace(table=sys.intern(self.sites[target.site].table))
        return cell and (cell, as_number(value))

    def _row(self, target: Target, key: Any, value: Any) -> tuple[Cell, Any] | None:
        """A whole row counts, if just one of its entries changes."""
        if not TABLE.search(self.sites[target.site].table) or not 1 < len(value) <= WIDEST:
            return None
        if isinstance(target.container, dict) and key not in target.container:
            return None
        row = target.container[key]
        before = target.row_before or [float(x) for x in row]
        changes = {place: x - before[place] for place, x in enumerate(value) if x != before[place]}
        if len(changes) == len(before) and len({round(x, 9) for x in changes.values()}) == 1:
            self.report("whole row", *self.sites[target.site][:2])
        if len(changes) != 1:
            return None
        [place] = changes
        row = list(row) if isinstance(row, tuple) else row
        cell = self.finder.find(target.root, [*target.path, key], row, place)
        return cell and (cell._replace(row=before), float(value[place]))

    def record(self, number: int, cell: Cell, assigned: float) -> None:
        site, old = self.sites[number], cell.row[cell.place]
        table = self._tables.setdefault(id(cell.table), (len(self._tables), cell.table))[0]
        reads_old = site.adds or (0.0 if math.isnan(old) else old) in self.notes.values()
        is_a_count = site.adds and assigned - old == 1
        if number not in self._heard:
            self.send(("site", number, *site[:4]))
        heard_at, times = self._heard.get(number, (-1, 0))
        times = times + 1 if heard_at == self.pace.work else 1
        if reads_old and len(self.notes) >= 4 and not (is_a_count or site.is_constant):
            was_hurrying, times = self.pace.hurrying, 0
            if self.pace.note_update(number, table):
                self.send(("part", None))
            elif was_hurrying and not self.pace.hurrying:
                self.send(("gap",))
        elif times > MOST_IDLE_STORES:  # as in filling a table
            self._heard[number] = self.pace.work, times
            return
        self._heard[number] = self.pace.work, times
        place = plain(cell.state), plain(cell.column), int(cell.place)
        self.report(
            "store",
            number,
            table,
            *place,
            cell.row,
            assigned,
            cell.kind,
            site.adds,
            self.pace.restarts,
        )


class Target:
    """Stands for a container on the left of an assignment, as the subscripts are applied."""

    __slots__ = ("container", "path", "root", "row_before", "site", "spy")

    def __init__(self, spy: Spy, site: int, root: Any) -> None:
        self.spy, self.site, self.root, self.container = spy, site, root, root
        self.path: list[Any] = []
        self.row_before: list[float] | None = None

    def __getitem__(self, key: Any) -> Any:
        item = self.container[key]
        if len(self.path) + 1 < self.spy.sites[self.site].depth:
            self.container = item
            self.path.append(key)
            return self
        if getattr(item, "ndim", 0) == 1 and item.size > 1:  # += is about to change it in place
            self.row_before = item.tolist()
        return item

    def __setitem__(self, key: Any, value: Any) -> None:
        self.spy.store(self, key, value)
