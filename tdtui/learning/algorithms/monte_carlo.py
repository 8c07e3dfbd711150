"""Constant-α Monte Carlo, section 6.1. When the episode ends, every visit moves toward its return,
the earliest first:

V(S) ← V(S) + α [G − V(S)]        G = R₁ + γ R₂ + γ² R₃ + …
"""

from tdtui.learning.from_returns import FromReturns
from tdtui.learning.kinds import Prediction
from tdtui.learning.update import NO_UPDATE, Update


class MonteCarlo(Prediction, FromReturns):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        self.visits.add(s, a, r)
        if terminated:
            return self.update_all(0.0)
        if truncated:  # an estimate stands for the rewards that were cut off
            return self.update_all(self.V[s_next])
        return NO_UPDATE

    def update_earliest(self, v_last: float) -> Update:
        V, reward_count = self.V, len(self.visits)
        s, _, G = self.visits.pop()  # with the return that was worked out for it
        alpha = self.step_size.for_update(V, s)
        old = V[s]
        V[s] = old + alpha * (G - old)
        return V.record(s, old, v_last, G, alpha, reward_count)
