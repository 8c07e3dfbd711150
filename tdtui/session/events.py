"""What the user did to a run. With the seed, a list of these is its whole history."""

from collections.abc import Iterable
from typing import Any

from msgspec import Struct

from tdtui.settings import Settings
from tdtui.worlds.world import Source


class Event(Struct, frozen=True, tag=str.lower):
    step: int  # how many steps had been taken


class Tune(Event, frozen=True):
    """New settings, or a new algorithm, for one learner."""

    lane: int
    changes: dict[str, Any]
    episodes: int  # finished by then, for marking the place


class Edit(Event, frozen=True):
    world: Source


class Drive(Event, frozen=True):
    """The user chose the next step's action."""

    action: int


def algorithms_used(first: Iterable[Settings], changes: Iterable[Tune | Edit]) -> set[str]:
    switches = {c.changes["algo"] for c in changes if type(c) is Tune and "algo" in c.changes}
    return switches | {settings.algo for settings in first}
