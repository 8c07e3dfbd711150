"""The book's two problems: control, which learns Q and a policy, and prediction, which learns V."""

import numpy as np

from tdtui.arrays import Floats, per_row
from tdtui.compiler.fields import capture, restore
from tdtui.learning.agent import Agent
from tdtui.learning.parts.greedy import argmax
from tdtui.learning.parts.random import Random
from tdtui.learning.parts.reasons import FIXED_POLICY
from tdtui.learning.parts.tables import ActionValues
from tdtui.settings import Settings


class Control(Agent):
    """Acts on the Q that it is learning."""

    def draw_action(self, s: int) -> tuple[int, int]:
        return self.policy.choose(s, self.Q[s], self.exploration.at(s), self.random)

    def note_choice(self, s: int) -> None:
        self.exploration.note_choice(s)

    def best_action(self, s: int, random: Random) -> int:
        return argmax(self.Q[s], random)

    def fill_tables(self) -> None:
        self.Q.fill(self.random)

    def value(self, s: int) -> float:
        return float(max(self.Q[s]))

    def value_ahead(self, s: int) -> float:
        return float(self.Q[s][self.choose_next(s)])

    def learned(self) -> Floats:
        return self.Q.values


class DoubleControl(Control):
    """Learns two tables. It acts on Q, which the algorithm keeps at their mean."""

    table_count = 2

    Q1: ActionValues
    Q2: ActionValues

    def table(self, number: int) -> ActionValues:
        return self.Q2 if number else self.Q1

    def fill_tables(self) -> None:
        self.Q1.fill(self.random)
        self.Q2.fill(self.random)
        if not self.Q.random_q0:
            self.Q.fill(self.random)
            return
        for entry in range(len(self.Q.values)):
            self.Q.values[entry] = (self.Q1.values[entry] + self.Q2.values[entry]) / 2

    def hand_over(self) -> None:
        for mean, one, other in zip(*(q.arrays() for q in (self.Q, self.Q1, self.Q2)), strict=True):
            mean[:] = (one + other) / 2

    def take_over(self, other: Agent) -> None:
        super().take_over(other)
        restore(self.Q1, capture(self.Q))
        restore(self.Q2, capture(self.Q))


class Prediction(Agent):
    """Learns the values of a fixed policy: the one that is given, or else that of the agent it
    took over from, or else the evenly random one."""

    def tune(self, settings: Settings) -> None:
        super().tune(settings)
        self.fixed_policy.adopt(settings)

    def draw_action(self, s: int) -> tuple[int, int]:
        return self.fixed_policy.behave(s, self.random), FIXED_POLICY

    def best_action(self, s: int, random: Random) -> int:
        return self.fixed_policy.choose(s, random)

    def fill_tables(self) -> None:
        self.Q.fill(self.random)  # for any control method that takes over
        self.V.fill(self.random)

    def value(self, s: int) -> float:
        return self.V[s]

    def value_ahead(self, s: int) -> float:
        return self.V[s]

    def learned(self) -> Floats:
        return self.V.values

    def take_over(self, other: Agent) -> None:
        pi = self.fixed_policy.chances
        super().take_over(other)
        if isinstance(other, Prediction):
            return
        if not self.settings.gives_a_policy:
            levels = self.exploration.in_each(np.arange(self.world.states))
            pi = self.policy.chances(self.Q.values, self.world.first, levels)
        if not np.array_equal(pi, self.fixed_policy.chances):  # V was about another policy
            self.fixed_policy.chances = pi
            for array in self.V.arrays():
                array[:] = 0
            self.V.values = per_row(np.add, pi * self.Q.values, self.world.first)
