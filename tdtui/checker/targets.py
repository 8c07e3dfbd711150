"""The arguments that a `target` function is tried on, and its results as updates."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from tdtui.checker.record import Step
from tdtui.checker.situations import Move, Situation


class Call(NamedTuple):
    reward: float
    next_q: list[float]
    other_q: list[float]
    next_v: float
    next_action: int
    terminated: bool
    truncated: bool
    gamma: float
    epsilon: float

    def situation(self, target: float) -> Situation:
        """The update that takes a value of 0 all the way to this target."""
        step = Step("", 0, 0, None, self.reward, self.terminated, self.truncated, False, {})
        numbers = {"gamma": self.gamma, "epsilon": self.epsilon}
        s = Situation(0.0, target, numbers, numbers, move=Move(step, None, 0, 0), place=-1)
        s.next_q, s.other_q, s.next_v = self.next_q, self.other_q, self.next_v
        s.next_place, s.tried = self.next_action, frozenset(range(len(self.next_q)))
        return s


def _calls() -> Iterator[Call]:
    """The plainest first."""
    draw, numbers = random.Random(6), [float(x) for x in range(-9, 10) if x]
    rows = [[2.0, 6.0], [5.0, -3.0, 1.0], [4.0, 4.0, 0.0, 1.0], [-1.0, -1.0, -1.0, -100.0]]
    rows += [[0.0, 0.0, 0.0], [3.0, 3.0], [-2.0, -7.0, -4.0], [1.0, 8.0, 8.0, 2.0, -5.0]]
    endings = [(False, False), (False, True), (True, False), (True, True)]
    for row, ending, settings in product(rows, endings, ((0.9, 0.1), (0.5, 0.5), (0.75, 0.0))):
        for next_action in range(len(row)):
            other = draw.sample(numbers, len(row))
            reward, next_v = draw.sample(numbers, 2)
            yield Call(reward, row, other, next_v, next_action, *ending, *settings)


CALLS = list(_calls())


def situations_of(results: Sequence[float]) -> list[Situation]:
    return [call.situation(result) for call, result in zip(CALLS, results, strict=True)]
