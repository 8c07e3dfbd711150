"""What the rewritten code calls."""

from __future__ import annotations

from typing import Any, Callable, Sequence

from .cells import Finder, as_number
from .events import Event, Reporter
from .obliging import Outcome
from .old_gym import OldGenerator, scalar
from .pace import Pace
from .stand_ins import unpack
from .stores import Stores
from .worlds import Place, Worlds

MOST_DRAWS = 2000  # that are sent, for each learner


class Spy:
    def __init__(self, send: Callable[[Event], None], manner: str, old_api: bool) -> None:
        """The manner is "live", "plain", "probed" or "prolonged".

        In the last two, rewards get a little noise and a few episodes end early.
        """
        self.send, self.pace, finder = send, Pace(manner), Finder()
        self.reporter = Reporter(send, self.pace)
        self.report, self.note = self.reporter.report, self.reporter.note
        probes = manner in ("probed", "prolonged")
        self.worlds = Worlds(self.report, self.pace, finder, probes, old_api)
        self.step, self.reset, self.render = self.worlds.step, self.worlds.reset, self.worlds.render
        self.enter, self.leave, self.excuses = self.pace.enter, self.pace.leave, self.pace.excuses
        self.scalar, self.nudge = scalar, self.worlds.nudge
        self.old_generator = OldGenerator
        self.stores = Stores(self.reporter, finder)
        self.into = self.stores.into
        self._choices: set[tuple[Any, ...]] = set()
        self._drawn: float | None = None
        self._draws = 0
        self._moved_in: Any = None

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
        is_wanted = self.pace.hurries and self._draws < MOST_DRAWS
        if is_wanted and drawn is not None and chance in self.reporter.notes:
            self.report("draw", *place, drawn, self.reporter.notes[chance])
        return outcome

    def moved(self, loop: int, place: Place, value: Any) -> Any:
        now = loop, self.pace.restarts, self.pace.passes_of(loop)
        if self.pace.hurries and not self.pace.steps and now != self._moved_in:
            self._moved_in = now
            self.report("pass", *place, loop, now[-1])
        return value
