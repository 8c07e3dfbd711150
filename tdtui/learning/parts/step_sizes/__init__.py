"""Step sizes: how far an estimate moves toward its target."""

from typing import ClassVar

from tdtui.learning.parts.part import Replaceable
from tdtui.learning.parts.tables import Table
from tdtui.worlds.world import NONE


class StepSize(Replaceable):
    counts: ClassVar[bool] = False  # does α depend on n? Only then do the tables keep count

    def alpha(self, n: float) -> float:
        """For the nth update of an entry."""
        raise NotImplementedError

    def for_update(self, table: Table, s: int, a: int = NONE) -> float:
        """α for the update of Q(s, a) or V(s) that is about to be made."""
        if not self.counts:
            return self.alpha(1.0)
        entry = table.entry(s, a)
        table.updates[entry] += 1
        return self.latest(table, entry)

    def latest(self, table: Table, entry: int) -> float:
        return self.alpha(max(table.updates[entry], 1.0) if self.counts else 1.0)
