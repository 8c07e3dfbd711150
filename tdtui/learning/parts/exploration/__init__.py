"""How much a policy explores: its ε or, for softmax, its temperature."""

from tdtui.arrays import Floats, Ints
from tdtui.learning.parts.part import Replaceable


class Exploration(Replaceable):
    level: float  # that the latest choice was made with

    def at(self, s: int) -> float:
        """For the next choice in this state."""
        raise NotImplementedError

    def in_each(self, states: Ints) -> Floats:
        raise NotImplementedError

    def note_choice(self, s: int) -> None:
        pass
