"""Value iteration and policy iteration (sections 4.3 and 4.4), a sweep at a time."""

from functools import cached_property
from typing import ClassVar

import numpy as np

from tdtui.arrays import Floats, per_row
from tdtui.learning.paths import Path, follow, greedy_path
from tdtui.learning.policy import chances
from tdtui.worlds.world import World

SETTLED = 1e-9  # the largest change, relative to the values, of a sweep that changes nothing


class Sweeps:
    name: ClassVar[str]
    title: ClassVar[str]
    about: ClassVar[str]

    def __init__(self, world: World, gamma: float) -> None:
        from tdtui.learning.exact import Bellman

        self.world, self.gamma = world, gamma
        self.bellman = Bellman(world, gamma)
        self.restart()

    def restart(self) -> None:
        self.count = 0
        self.v = np.zeros(self.world.states)
        self.q = np.zeros(self.world.pairs)
        self.pi = chances(self.q, self.world.first, epsilon=1.0)
        self.changed = np.zeros(self.world.states, bool)
        self.largest_changes: list[float] = []
        self.finished = False

    def sweep(self) -> None:
        before = self.v
        self.back_up()
        self.count += 1
        self.largest_changes = [*self.largest_changes[-255:], float(abs(self.v - before).max())]

    def back_up(self) -> None:
        raise NotImplementedError

    def formula(self) -> list[str]:
        """What the last sweep did."""
        raise NotImplementedError

    def path(self) -> Path:
        return self._final_path if self.finished else greedy_path(self.world, self.pi)

    @cached_property
    def _final_path(self) -> Path:
        """Where best actions tie, some of them may circle."""
        return follow(self.world, self.bellman.answer(self.v).route.item)

    def greedy(self, v: Floats, q: Floats) -> Floats:
        return chances(self.bellman.best(v, q).astype(float), self.world.first, epsilon=0.0)


class ValueIteration(Sweeps):
    name = "value-iteration"
    title = "Value iteration"
    about = "backs up every state from the model; no agent"

    def back_up(self) -> None:
        self.q = self.bellman.action_values(self.v)
        self.pi = self.greedy(self.v, self.q)
        before, self.v = self.v, per_row(np.maximum, self.q, self.world.first)
        self.changed = abs(self.v - before) > SETTLED * abs(self.v)
        self.finished = not self.changed.any()

    def formula(self) -> list[str]:
        return ["For every state at once:", "V(s) ← max Σ p(s′,r|s,a)·[r + γ·V(s′)]"]


class PolicyIteration(Sweeps):
    name = "policy-iteration"
    title = "Policy iteration"
    about = "evaluates a policy, then makes it greedy"

    def back_up(self) -> None:
        if self.count % 2 == 0:
            before, self.v = self.v, self.bellman.evaluate(self.pi)
            self.q = self.bellman.action_values(self.v)
            self.changed = abs(self.v - before) > SETTLED * abs(self.v)
        else:
            before, self.pi = self.pi, self.greedy(self.v, self.q)
            dropped = ((before > 0) & (self.pi == 0)).astype(float)
            self.changed = (per_row(np.add, dropped, self.world.first) > 0) & self.world.live
            self.finished = not self.changed.any()

    def formula(self) -> list[str]:
        if self.count % 2 or not self.count:
            return [
                "Evaluation: solve for every state",
                "V(s) = Σ π(a|s) Σ p(s′,r|s,a)·[r + γ·V(s′)]",
            ]
        return ["Improvement: for every state", "π(s) ← argmax Σ p(s′,r|s,a)·[r + γ·V(s′)]"]


PLANNERS: dict[str, type[Sweeps]] = {each.name: each for each in (ValueIteration, PolicyIteration)}
