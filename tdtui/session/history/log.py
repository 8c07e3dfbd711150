"""What the user did to a run. With the seed, a list of these is its whole history."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import attrgetter
from typing import Any

from msgspec import Struct

from tdtui.settings import Settings
from tdtui.worlds.world import Definition


class Event(Struct, frozen=True):
    step: int  # how many steps had been taken


class Tune(Event, frozen=True):
    """New settings, or a new algorithm, for one learner."""

    lane: int
    changes: dict[str, Any]
    episodes: int  # finished by then, for marking the place

    def repaints(self, other: Event) -> bool:
        """Do both only give the policy, with no step between? Then the log needs only this one."""
        if not isinstance(other, Tune) or (other.step, other.lane) != (self.step, self.lane):
            return False
        return other.changes.keys() == self.changes.keys() == {"policy"}


class Edit(Event, frozen=True):
    world: Definition
    forgets_model: bool = False  # a resize did, in the runs of save format 1


class Drive(Event, frozen=True):
    """The user chose the next step's action."""

    action: int


Change = Tune | Edit
STEP = attrgetter("step")


class Log(Struct, frozen=True):
    """The events of one branch, in order. Adding to it makes a new log."""

    changes: tuple[Change, ...] = ()
    driven: tuple[Drive, ...] = ()

    def before(self, step: int) -> tuple[Change, ...]:
        return self.changes[: bisect_left(self.changes, step, key=STEP)]

    def through(self, step: int) -> tuple[Change, ...]:
        return self.changes[: bisect_right(self.changes, step, key=STEP)]

    def at(self, step: int) -> tuple[Change, ...]:
        first = bisect_left(self.changes, step, key=STEP)
        return self.changes[first : bisect_right(self.changes, step, key=STEP)]

    def drive_at(self, step: int) -> Drive | None:
        first = bisect_left(self.driven, step, key=STEP)
        return next((drive for drive in self.driven[first : first + 1] if drive.step == step), None)

    def steps_after(self, step: int) -> list[int]:
        """Of the next change and the next driven move, if there are any."""
        kinds: list[Sequence[Event]] = [self.changes, self.driven]
        later = [(events, bisect_right(events, step, key=STEP)) for events in kinds]
        return [events[index].step for events, index in later if index < len(events)]

    def driven_before(self, step: int) -> tuple[Drive, ...]:
        return self.driven[: bisect_left(self.driven, step, key=STEP)]

    def algorithms(self, first: Iterable[Settings]) -> set[str]:
        """All that have been in use."""
        tunes = [change.changes for change in self.changes if isinstance(change, Tune)]
        return {each["algo"] for each in tunes if "algo" in each} | {s.algo for s in first}

    def applied_to(self, first: Sequence[Settings], step: int) -> list[Settings]:
        """Each learner's settings on arriving at a step, before any change made there."""
        settings = list(first)
        for change in self.before(step):
            if isinstance(change, Tune):
                settings[change.lane] = settings[change.lane].changed(change.changes)
        return settings

    def edits_before(self, step: int) -> list[Edit]:
        return [change for change in self.before(step) if isinstance(change, Edit)]
