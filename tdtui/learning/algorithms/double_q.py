"""Double Q-learning, section 6.7. On the toss of a coin, either

    Q₁(S,A) ← Q₁(S,A) + α [R + γ Q₂(S′, argmaxₐ Q₁(S′,a)) − Q₁(S,A)]

or the same with Q₁ and Q₂ exchanged. The agent acts on Q, which is kept at their mean.
"""

from tdtui.arrays import Floats
from tdtui.learning.agent import Agent, Update
from tdtui.learning.environment import Transition
from tdtui.learning.policy import greedy
from tdtui.learning.table import Table
from tdtui.settings import Settings
from tdtui.worlds.world import World


class DoubleQ(Agent):
    name = "double-q"
    title = "Double Q-learning"
    about = "picks with one table, and values with the other"
    target_formula = "R + γ·Q₂(S′, argmax Q₁(S′,a))"
    merges = True

    Q1: Table
    Q2: Table
    coin: int  # 0 when Q₁ is updated, 1 when Q₂ is

    def __init__(self, world: World, settings: Settings) -> None:
        super().__init__(world, settings)
        self.Q1 = Table(world)
        self.Q2 = Table(world)
        self.coin = 0

    def learn(self, t: Transition) -> Update:
        self.coin = self.random.below(2)
        next_value = 0.0 if t.terminated else self.next_value(t.next_state)
        pair = self.entry(t.state, t.action)
        update = self.move_toward(pair, t.reward + self.gamma * next_value, next_value)
        self.average(pair)
        return update

    def next_value(self, state: int) -> float:
        q1, q2 = self.Q1[state], self.Q2[state]
        picker = q2 if self.coin else q1
        judge = q1 if self.coin else q2
        best, _ = greedy(picker, self.random)
        return float(judge[best])

    def estimates(self) -> Floats:
        return self.Q2.values if self.coin else self.Q1.values

    def average(self, pair: int) -> None:
        self.Q.values[pair] = (self.Q1.values[pair] + self.Q2.values[pair]) / 2

    def begin_run(self) -> None:
        self.fill(self.Q1)
        self.fill(self.Q2)
        for pair in range(len(self.Q.values)):
            self.average(pair)

    def take_over(self, other: Agent) -> None:
        super().take_over(other)
        self.Q1.values = self.Q.values.copy()
        self.Q2.values = self.Q.values.copy()

    def tables(self) -> dict[str, Floats]:
        return {"Q₁": self.Q1.values, "Q₂": self.Q2.values}
