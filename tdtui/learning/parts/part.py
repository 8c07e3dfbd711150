"""What every part of an agent can be asked to do."""

import pkgutil
from functools import cache
from importlib import import_module
from typing import ClassVar, NamedTuple, Self

from tdtui.arrays import Ints
from tdtui.compiler.fields import Compilable, capture, restore
from tdtui.settings import Settings
from tdtui.worlds.world import World


class Edit(NamedTuple):
    """How the states of a map are numbered before and after it is edited."""

    was: Ints  # the states that the agent has values for and that are still on the map
    now: Ints  # and their new numbers
    pairs_were: Ints  # likewise for the pairs of those states
    pairs_now: Ints
    renumbered: Ints  # the new number of every old state, or NONE
    resized: bool  # so pairs have other numbers


class Part(Compilable):
    """A part may also have `reset()` for a new run and `end_episode()`. Those two are compiled."""

    settings: ClassVar[tuple[str, ...]] = ()  # that matter only to algorithms with this part

    def __init__(self, world: World, settings: Settings) -> None:
        self.world = world
        self.tune(settings)

    @classmethod
    def kind_for(cls, settings: Settings) -> type[Self]:
        """The class of part that these settings ask for."""
        return cls

    def tune(self, settings: Settings) -> None:
        """Take up new settings."""

    def follow(self, old: Self, edit: Edit) -> None:
        """Take on what the same part knew before the map was edited. This serves a part that
        keeps nothing by state."""
        restore(self, capture(old))

    def begin_episode(self, k: int) -> None:
        """Episode k, counted from 1. This is compiled too."""

    def check(self) -> None:
        """Raise anything that went wrong in the last steps: compiled code cannot word it."""

    def cut_short(self) -> None:
        """The episode stops where it is, without a last step."""

    def cost(self, max_steps: int) -> int:
        """How many updates' worth of work it adds to a step, at worst."""
        return 0

    def make_room(self, steps: int) -> None:
        """Prepare for this many more steps of one episode: compiled code cannot allocate."""

    def trim(self) -> None:
        """Give back the room that is not in use."""


class Replaceable(Part):
    """A part of which there are several kinds: each is a file in the folder of its base class."""

    usual: ClassVar[bool] = False  # it serves unless the settings ask for another

    @staticmethod
    def is_wanted(settings: Settings) -> bool:
        return False

    @classmethod
    def kind_for(cls, settings: Settings) -> type[Self]:
        _import_folder(cls.__module__)
        kinds = cls.__subclasses__()
        wanted = [kind for kind in kinds if kind.is_wanted(settings)]
        return (wanted or [kind for kind in kinds if kind.usual])[0]


@cache
def _import_folder(package: str) -> None:
    for module in pkgutil.iter_modules(import_module(package).__path__):
        import_module(f"{package}.{module.name}")
