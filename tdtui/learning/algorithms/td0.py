"""TD(0), section 6.1. The value of S moves toward the reward plus the value of S′:

V(S) ← V(S) + α [R + γ V(S′) − V(S)]

If another policy b does the acting (Exercise 6.7), the step is weighted by ρ = π(A|S) / b(A|S):
it counts for more where π would have taken that action more often than b does.

V(S) ← V(S) + α ρ [R + γ V(S′) − V(S)]
"""

from tdtui.learning.kinds import Prediction
from tdtui.learning.update import Update


class TD0(Prediction):
    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        V, gamma = self.V, self.gamma
        alpha = self.step_size.for_update(V, s)
        rho = self.fixed_policy.ratio(s, a)  # always 1, unless b does the acting

        v_next = 0.0 if terminated else V[s_next]
        target = r + gamma * v_next
        old = V[s]
        V[s] = old + alpha * rho * (target - old)

        return V.record(s, old, v_next, target, alpha, rho=rho)
