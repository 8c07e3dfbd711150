"""Dyna-Q, section 8.2. It does Q-learning on each real step, and again on remembered ones:

Q(S,A) ← Q(S,A) + α [R + γ maxₐ Q(S′,a) − Q(S,A)]
"""

from tdtui.learning.kinds import Control
from tdtui.learning.parts.model import Model
from tdtui.learning.update import Update


class DynaQ(Control):
    model: Model

    def learn(
        self, s: int, a: int, r: float, s_next: int, terminated: bool, truncated: bool
    ) -> Update:
        real_update = self.update(s, a, r, s_next, terminated)
        self.model.remember(s, a, r, s_next, terminated)
        for _ in range(self.model.planning):
            s, a, r, s_next, terminated = self.model.draw(self.random)
            self.update(s, a, r, s_next, terminated)
        return real_update

    def update(self, s: int, a: int, r: float, s_next: int, terminated: bool) -> Update:
        Q, gamma = self.Q, self.gamma
        alpha = self.step_size.for_update(Q, s, a)

        q_next = 0.0 if terminated else max(Q[s_next])
        target = r + gamma * q_next
        old = Q[s][a]
        Q[s][a] = old + alpha * (target - old)

        return Q.record(s, a, old, q_next, target, alpha)
