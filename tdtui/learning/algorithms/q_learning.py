"""Q-learning, section 6.5:  Q(S,A) ← Q(S,A) + α [R + γ maxₐ Q(S′,a) − Q(S,A)]"""

from tdtui.learning.agent import Agent
from tdtui.learning.policy import largest


class QLearning(Agent):
    name = "q-learning"
    title = "Q-learning"
    about = "learns from the best next action, taken or not"
    target_formula = "R + γ·max Q(S′,a)"

    def next_value(self, state: int) -> float:
        return largest(self.Q[state])
