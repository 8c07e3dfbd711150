"""Policies: how an agent that is learning Q turns a state's action values into an action."""

from tdtui.arrays import Floats, Ints
from tdtui.learning.parts.part import Replaceable
from tdtui.learning.parts.random import Random


class Policy(Replaceable):
    epsilon: float  # the chance of exploring, as it is now

    def choose(self, q: Floats, random: Random) -> tuple[int, int]:
        """An action, and the reason for it."""
        raise NotImplementedError

    def expectation(self, q: Floats) -> float:
        """Σₐ π(a) q(a)"""
        raise NotImplementedError

    def chances(self, q: Floats, first: Ints) -> Floats:
        """π(a | s) for a whole flat table."""
        raise NotImplementedError
