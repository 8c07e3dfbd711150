"""What the screen asks of the thing that it watches."""

from collections.abc import Iterator, Mapping
from enum import Enum
from typing import Any, NamedTuple

from tdtui.errors import BadInput
from tdtui.session.history.timeline import Timeline
from tdtui.session.view.choices import View
from tdtui.session.view.lane import Lane
from tdtui.session.view.truth import Oracle
from tdtui.worlds.world import Definition, World

Job = Iterator[None]  # long work, which yields often so that it can be cancelled


class Ability(Enum):
    REWIND = "rewind"
    RUN_UNTIL = "run until"
    LINES = "taking a step apart"
    DRIVE = "driving"
    CHANGE = "changing the algorithm, settings or world"
    COMPARE = "comparing a program with the book"


class Offer(NamedTuple):
    """An algorithm that can be switched to."""

    title: str
    about: str


class Source:
    """Every source writes the first group of methods. The others belong to its `abilities`."""

    unit = "step"
    timeline: Timeline | None = None  # a source that has one can be saved

    @property
    def world(self) -> World:
        raise NotImplementedError

    @property
    def title(self) -> str:
        raise NotImplementedError

    @property
    def step(self) -> int:
        raise NotImplementedError

    def play(self, steps: int) -> bool:
        """One short burst of at most this many steps. Returns whether there can be more."""
        raise NotImplementedError

    def lanes(self, view: View, extent: tuple[int, int], oracle: Oracle) -> list[Lane]:
        raise NotImplementedError

    def state(self, lane: int) -> int:
        """The one that the panels are about, unless the user points at another."""
        raise NotImplementedError

    def finish_episode(self, lane: int) -> Job:
        raise NotImplementedError

    # These serve as they are.

    @property
    def abilities(self) -> set[Ability]:
        return set()

    @property
    def remark(self) -> str:
        """What the screen says when there is nothing more urgent."""
        return ""

    @property
    def lane_count(self) -> int:
        return 1

    @property
    def furthest(self) -> int:
        return self.step

    def go_to(self, step: int) -> Job:
        while self.step < step and self.play(step - self.step):
            yield

    def hurry(self) -> None:
        """There is much to do."""

    def need(self, ability: Ability) -> None:
        if ability not in self.abilities:
            raise BadInput(self.why_not(ability))

    def why_not(self, ability: Ability) -> str:
        return f"{ability.value} does not apply to {self.title}"

    # REWIND: `go_to` also takes an earlier step.

    def start_of_episode(self, lane: int) -> int:
        return 0

    # RUN_UNTIL, or COMPARE, whose one condition is an update that differs from the book's

    def until(self, lane: int, **condition: Any) -> Job:
        raise NotImplementedError

    def until_optimal(self, lane: int, oracle: Oracle) -> Job:
        raise NotImplementedError

    # LINES

    def next_line(self, lane: int) -> None:
        """Go on by one line of that learner's pseudocode."""
        raise NotImplementedError

    # DRIVE

    def drive(self, action: int | str) -> None:
        raise NotImplementedError

    # CHANGE: each gives the source that goes on.

    def offers(self) -> dict[str, Offer]:
        return {}

    def next_offer(self, lane: int) -> str:
        raise NotImplementedError

    def switch(self, lane: int, name: str) -> "Source":
        raise NotImplementedError

    def tune(self, lane: int, changes: dict[str, Any]) -> "Source":
        raise NotImplementedError

    def edit(self, world: Definition) -> "Source":
        raise NotImplementedError

    def started_over(self, lane: int, changes: Mapping[str, Any]) -> "Source":
        """The world and settings as they are now, with nothing learned."""
        raise NotImplementedError
