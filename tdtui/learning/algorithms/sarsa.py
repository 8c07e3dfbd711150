"""Sarsa, section 6.4:  Q(S,A) ← Q(S,A) + α [R + γ Q(S′,A′) − Q(S,A)]"""

from tdtui.learning.agent import Agent


class Sarsa(Agent):
    name = "sarsa"
    title = "Sarsa"
    about = "learns from the action it really takes next"
    target_formula = "R + γ·Q(S′,A′)"
    picks_ahead = True
    on_policy = True

    def next_value(self, state: int) -> float:
        next_action = self.commit(state)
        return float(self.Q[state][next_action])
