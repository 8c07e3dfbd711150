"""Watches each store into a container, and reports those that may be updates of a table."""

from __future__ import annotations

import math
import re
import sys
from typing import Any, Sequence

from .cells import WIDEST, Cell, Finder, as_number, plain, whole
from .events import Reporter
from .old_gym import scalar
from .rewriting import Site

MOST_IDLE_STORES = 40  # from one place, with neither a step nor an update between
FILLING = 2000  # such stores, after which that place is not even watched
TABLE = re.compile(r"(^|[._])q|(^|\.)v$|value", re.IGNORECASE)


class Stores:
    def __init__(self, reporter: Reporter, finder: Finder) -> None:
        self.reporter, self.pace, self.finder = reporter, reporter.pace, finder
        self.sites: list[Site] = []
        self.shown_sites: set[int] = set()  # whose tables are sent whole, before their first update
        self._shown: set[int] = set()
        self._tables: dict[int, tuple[int, Any]] = {}  # each is kept, so that its id stays its own
        self._heard: dict[int, tuple[int, int]] = {}  # by site: at what work, and how often then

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
            self.reporter.report("table", whole(found[0].table))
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
                self.reporter.send(("shared rows", *site[:2]))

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
            self.reporter.report("whole row", *self.sites[target.site][:2])
        if len(changes) != 1:
            return None
        [place] = changes
        row = list(row) if isinstance(row, tuple) else row
        cell = self.finder.find(target.root, [*target.path, key], row, place)
        return cell and (cell._replace(row=before), float(value[place]))

    def record(self, number: int, cell: Cell, assigned: float) -> None:
        site, old = self.sites[number], cell.row[cell.place]
        table = self._tables.setdefault(id(cell.table), (len(self._tables), cell.table))[0]
        reads_old = site.adds or (0.0 if math.isnan(old) else old) in self.reporter.notes.values()
        is_a_count = site.adds and assigned - old == 1
        if number not in self._heard:
            self.reporter.send(("site", number, *site[:4]))
        heard_at, times = self._heard.get(number, (-1, 0))
        times = times + 1 if heard_at == self.pace.work else 1
        if reads_old and len(self.reporter.notes) >= 4 and not (is_a_count or site.is_constant):
            was_hurrying, times = self.pace.hurrying, 0
            if self.pace.note_update(number, table):
                self.reporter.send(("part", None))
            elif was_hurrying and not self.pace.hurrying:
                self.reporter.send(("gap",))
        elif times > MOST_IDLE_STORES:  # as in filling a table
            self._heard[number] = self.pace.work, times
            return
        self._heard[number] = self.pace.work, times
        place = plain(cell.state), plain(cell.column), int(cell.place)
        self.reporter.report(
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

    __slots__ = ("container", "path", "root", "row_before", "site", "stores")

    def __init__(self, stores: Stores, site: int, root: Any) -> None:
        self.stores, self.site, self.root, self.container = stores, site, root, root
        self.path: list[Any] = []
        self.row_before: list[float] | None = None

    def __getitem__(self, key: Any) -> Any:
        item = self.container[key]
        if len(self.path) + 1 < self.stores.sites[self.site].depth:
            self.container = item
            self.path.append(key)
            return self
        if getattr(item, "ndim", 0) == 1 and item.size > 1:  # += is about to change it in place
            self.row_before = item.tolist()
        return item

    def __setitem__(self, key: Any, value: Any) -> None:
        self.stores.store(self, key, value)
