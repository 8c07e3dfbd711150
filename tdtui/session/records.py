"""What a watched run keeps for the screen. None of it grows with the length of the run."""

import numpy as np

from tdtui.arrays import Floats
from tdtui.compiler.fields import Compilable
from tdtui.learning.agent import Update
from tdtui.learning.environment import NONE, Transition

RECENT = 256  # steps or episodes that are kept one by one
BUCKETS = 512


class Move(Compilable):
    """A transition, and why its action was taken."""

    state: int
    action: int
    reward: float
    next_state: int
    terminated: bool
    truncated: bool
    outcome: int
    reason: int

    def __init__(self) -> None:
        self.keep(Transition(NONE, NONE, 0.0, NONE, False, False))
        self.reason = NONE

    def keep(self, t: Transition) -> None:
        self.state, self.action, self.reward = t.state, t.action, t.reward
        self.next_state, self.outcome = t.next_state, t.outcome
        self.terminated, self.truncated = t.terminated, t.truncated

    def transition(self) -> Transition | None:
        if self.state == NONE:
            return None
        return Transition(*(getattr(self, name) for name in Transition._fields))


class Nudge(Compilable):
    """An update, with what is needed to explain it afterwards."""

    entry: int
    old: float
    target: float
    new: float
    next_value: float
    next_action: int
    epsilon: float

    def __init__(self) -> None:
        self.keep(Update(NONE, 0.0, 0.0, 0.0, 0.0), NONE, 0.0)

    def keep(self, update: Update, next_action: int, epsilon: float) -> None:
        self.entry, self.old, self.target, self.new, self.next_value = update
        self.next_action, self.epsilon = next_action, epsilon

    def update(self) -> Update | None:
        if self.entry == NONE:
            return None
        return Update(*(getattr(self, name) for name in Update._fields))


class PerEpisode(Compilable):
    """A number for each episode: the latest as they are, and all in ever wider buckets."""

    recent: Floats
    sums: Floats
    doublings: int

    def __init__(self) -> None:
        self.recent = np.zeros(RECENT)
        self.sums = np.zeros(BUCKETS)
        self.doublings = 0

    def add(self, episode: int, number: float) -> None:
        self.recent[episode & (RECENT - 1)] = number
        if episode >> self.doublings == BUCKETS:
            for i in range(BUCKETS):
                self.sums[i] = self.sums[2 * i] + self.sums[2 * i + 1] if 2 * i < BUCKETS else 0.0
            self.doublings += 1
        self.sums[episode >> self.doublings] += number

    def buckets(self, episodes: int) -> tuple[Floats, Floats]:
        """The sum of each bucket that is in use, and how many episodes it holds."""
        starts = np.arange(0, episodes, 1 << self.doublings)
        return self.sums[: len(starts)].copy(), np.diff(starts, append=episodes).astype(float)


def latest(ring: np.ndarray, count: int) -> np.ndarray:
    """The entries of a ring that has been written `count` times, oldest first."""
    return ring[np.arange(max(0, count - RECENT), count) % RECENT]
