"""TD(λ), Sarsa(λ) and Watkins's Q(λ), sections 12.2, 12.7 and 12.10:

z ← γλ z,  then  z(S,A) ← z(S,A) + 1        (a replacing trace is set to 1)
Q ← Q + α δ z                                δ is the one-step rule's TD error
"""

import numpy as np

from tdtui.arrays import Floats, Ints
from tdtui.learning.agent import Agent, Update
from tdtui.learning.algorithms.sarsa import Sarsa
from tdtui.learning.algorithms.td0 import TD0
from tdtui.learning.environment import Transition
from tdtui.learning.policy import largest
from tdtui.settings import Settings
from tdtui.worlds.world import World

FADED = 1e-12  # a smaller trace is dropped, so that a step costs only what is still alive


class Traces(Agent):
    update_formula = "δ = target − {0}; all move by α·δ·z"
    one_step = False
    can_diverge = True
    uses = ("lambda", "traces")

    lambda_: float
    replacing: bool
    traced: Ints  # the entries that have a trace: the first `count` of these
    z: Floats  # and their traces
    count: int
    fading: float  # what the next step multiplies z by

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.traced = np.zeros(len(self.estimates()), np.int32)
        self.z = np.zeros(len(self.traced))
        self.count = 0
        self.fading = 0.0

    def tune(self, settings: Settings) -> None:
        super().tune(settings)
        self.lambda_ = settings.lambda_
        self.replacing = settings.traces == "replacing"

    def learn(self, t: Transition) -> Update:
        estimates = self.estimates()
        entry = self.entry(t.state, t.action)
        next_value = 0.0 if t.terminated else self.next_value(t.next_state)
        old, target = estimates[entry], t.reward + self.gamma * next_value
        goes_on = not (t.terminated or t.truncated) and self.trace_survives(t.next_state)

        self.fade_and_mark(entry)
        for i in range(self.count):
            estimates[self.traced[i]] += self.alpha * (target - old) * self.z[i]
        self.fading = self.gamma * self.lambda_ if goes_on else 0.0
        return Update(entry, old, target, estimates[entry], next_value)

    def trace_survives(self, state: int) -> bool:
        return True

    def fade_and_mark(self, entry: int) -> None:
        kept = 0
        own = 0.0
        for i in range(self.count):
            z = self.z[i] * self.fading
            if self.traced[i] == entry:
                own = z
            elif z > FADED:
                self.traced[kept] = self.traced[i]
                self.z[kept] = z
                kept += 1
        self.traced[kept] = entry
        self.z[kept] = 1.0 if self.replacing else own + 1
        self.count = kept + 1

    def settle(self, state: int) -> None:
        self.count = 0

    def terms(self) -> tuple[int, float]:
        return 1, float(self.z[self.count - 1])

    def reach(self) -> dict[int, float]:
        order = np.argsort(self.z[: self.count])[-500:]
        return {self.state_of(self.traced[i]): min(1.0, self.z[i]) for i in order}

    def remark(self) -> str:
        moved = f"The same δ moved all {self.count:,} values that have a trace z."
        return moved if self.fading else f"{moved} The trace ends here."


class TDLambda(Traces, TD0):
    name = "td-lambda"
    title = "TD(λ)"
    about = "passes TD(0)'s error back along a fading trace"


class SarsaLambda(Traces, Sarsa):
    name = "sarsa-lambda"
    title = "Sarsa(λ)"
    about = "passes Sarsa's error back along a fading trace"


class QLambda(Traces):
    name = "q-lambda"
    title = "Watkins's Q(λ)"
    about = "keeps a trace for as long as it acts greedily"
    target_formula = "R + γ·max Q(S′,a)"
    picks_ahead = True

    def next_value(self, state: int) -> float:
        return largest(self.Q[state])

    def trace_survives(self, state: int) -> bool:
        return bool(self.Q[state][self.commit(state)] == largest(self.Q[state]))
