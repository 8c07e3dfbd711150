"""A run is told as events, each a list that JSON can hold.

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
["store", …]          see `Stores.record`
"""

from __future__ import annotations

from typing import Any, Callable, Sequence

from .cells import as_number
from .pace import Pace

Event = Sequence[Any]


class Reporter:
    def __init__(self, send: Callable[[Event], None], pace: Pace) -> None:
        self.send, self.pace = send, pace
        self.notes: dict[str, float] = {}  # the numbers in the arithmetic since the last event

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
