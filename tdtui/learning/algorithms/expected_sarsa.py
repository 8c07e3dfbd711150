"""Expected Sarsa, section 6.6:  Q(S,A) ← Q(S,A) + α [R + γ Σₐ π(a|S′) Q(S′,a) − Q(S,A)]"""

from tdtui.learning.agent import Agent
from tdtui.learning.policy import expected


class ExpectedSarsa(Agent):
    name = "expected-sarsa"
    title = "Expected Sarsa"
    about = "learns from all next actions, by their chances"
    target_formula = "R + γ·Σ π(a|S′)·Q(S′,a)"
    on_policy = True

    def next_value(self, state: int) -> float:
        return expected(self.Q[state], self.epsilon)
