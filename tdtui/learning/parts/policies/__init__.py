"""Policies: how an agent that is learning Q turns a state's action values into an action.

Each method is told how much to explore: ε or, for softmax, the temperature.
"""

from tdtui.arrays import Floats, Ints
from tdtui.learning.parts.part import Replaceable
from tdtui.learning.parts.random import Random


class Policy(Replaceable):
    has_state = False

    def choose(self, s: int, q: Floats, level: float, random: Random, /) -> tuple[int, int]:
        """An action in state s, whose values are q, and the reason for it."""
        raise NotImplementedError

    def expectation(self, q: Floats, level: float, /) -> float:
        """Σₐ π(a) q(a)"""
        return self.weigh(q, q, level)

    def weigh(self, values: Floats, q: Floats, level: float, /) -> float:
        """Σₐ π(a) values(a), where the chances π follow from q."""
        raise NotImplementedError

    def chances(self, q: Floats, first: Ints, levels: Floats, /) -> Floats:
        """π(a | s) for a whole flat table, with a level for each state."""
        raise NotImplementedError
