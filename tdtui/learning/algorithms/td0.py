"""TD(0), section 6.1. The value of S moves toward the reward plus the value of S′:

V(S) ← V(S) + α [R + γ V(S′) − V(S)]
"""

from tdtui.learning.kinds import Prediction
from tdtui.learning.update import Update


class TD0(Prediction):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        V, gamma = self.V, self.gamma
        alpha = self.step_size.for_update(V, s)

        v_next = 0.0 if terminated else V[s_next]
        target = r + gamma * v_next
        old = V[s]
        V[s] = old + alpha * (target - old)

        return V.record(s, old, v_next, target, alpha)
